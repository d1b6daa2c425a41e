"""The sigmoid σ(x) = 1 / (1 + exp(-x)) and its logarithm, read from a table because exp and log are slow."""

import numpy as np

from wvcourse.kernels.jit import inline

_LIMIT = np.float32(12)  # σ(12) is 1 to five places
_STEPS_PER_UNIT = np.float32(32)

_x = np.arange(-_LIMIT * _STEPS_PER_UNIT, _LIMIT * _STEPS_PER_UNIT + 2, dtype=np.float64) / _STEPS_PER_UNIT
_values = np.column_stack([1 / (1 + np.exp(-_x)), np.log1p(np.exp(_x))])
_TABLE = np.hstack([_values[:-1], np.diff(_values, axis=0)]).astype(np.float32)  # each value, and its rise


@inline
def sigmoid_and_softplus(x: np.float32) -> tuple[np.float32, np.float32]:
    """σ(x) and log(1 + exp(x)), both within 0.0001, along straight lines between the table's entries."""
    inside = x if x > -_LIMIT else -_LIMIT  # written this way round, even NaN lands inside the table
    inside = inside if inside < _LIMIT else _LIMIT
    position = (inside + _LIMIT) * _STEPS_PER_UNIT
    i = np.uint32(np.int32(position))
    between = position - np.float32(i)
    beyond = max(x - _LIMIT, np.float32(0))  # past the table, log(1 + exp(x)) rises like x
    return _TABLE[i, 0] + between * _TABLE[i, 2], _TABLE[i, 1] + between * _TABLE[i, 3] + beyond
