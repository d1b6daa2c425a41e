"""The numba code: arrays in, arrays out. Start with `output_layer.py`, then `word2vec.py`."""
