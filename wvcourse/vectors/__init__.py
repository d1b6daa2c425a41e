"""Trained word vectors: asking them questions, storing them and scoring them."""
