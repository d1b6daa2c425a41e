"""Arithmetic on whole rows of a matrix: what each operation means, and how it is made fast.

The first half is all that you need in order to read the kernels: five one-line NumPy functions. The second
half tells numba how to do the same with SIMD instructions, which work on many floats at once.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

Row = NDArray[np.float32]
Rows = NDArray[np.void]  # a matrix made by `to_rows`

MAX_DIM = 1024  # the machine code for a row is written out in full, so compiling slows as rows widen
LANES = 8  # floats in one SIMD piece
CACHE_LINE = 64  # bytes that the processor fetches from memory at a time


def load(rows: Rows, i: int) -> Row:
    return rows["row"][i].copy()


def store(rows: Rows, i: int, row: Row) -> None:
    rows["row"][i] = row


def zero_row(rows: Rows) -> Row:
    return np.zeros(rows.dtype["row"].shape, dtype=np.float32)


def dot(u: Row, v: Row) -> np.float32:
    return np.dot(u, v)


def prefetch(rows: Rows, i: int) -> None:
    """Start bringing a row from memory into the cache, for use a little later. It changes no result."""


def to_rows(matrix: NDArray) -> Rows:
    """A copy of `matrix` laid out for the kernels.

    Rows are padded with zeros to whole SIMD pieces, and the padding stays zero under every update. The width
    is part of the dtype, so numba knows it when compiling and makes separate machine code for each width.
    """
    n, dim = matrix.shape
    width = -(-dim // LANES) * LANES
    memory = np.zeros(n * width * 4 + CACHE_LINE, dtype=np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    rows = memory[start : start + n * width * 4].view([("row", np.float32, (width,))])
    rows["row"][:, :dim] = matrix
    return rows


def to_matrix(rows: Rows, dim: int) -> NDArray[np.float32]:
    return rows["row"][:, :dim].copy()


# ---- The same operations for the compiler ----
#
# In compiled code a row is not an array in memory but a value, like a float: a fixed number of SIMD pieces
# that can stay in the processor's registers. Each function below is called once, at compile time. It returns
# the operation's signature and an `emit` function, which writes one LLVM instruction for each piece.

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_PIECE = ir.VectorType(_FLOAT, LANES)
_ANY_ORDER = ("reassoc", "contract", "nsz")  # lets LLVM fuse a * b + c into one instruction
_pieces, _from_pieces = cgutils.unpack_tuple, cgutils.pack_array
Recipe = tuple[Any, Callable[..., Any]]


class RowType(types.Type):
    def __init__(self, n_pieces: int) -> None:
        self.n_pieces = n_pieces
        super().__init__(f"Row({n_pieces} x {LANES})")


@register_model(RowType)
class _RowInRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, row_type: RowType) -> None:
        super().__init__(manager, row_type, ir.ArrayType(_PIECE, row_type.n_pieces))


def _row_of(rows: Any) -> RowType:
    return RowType(rows.dtype.size // (4 * LANES))


def _addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Where each piece of rows[i] lies, given that the first two arguments are `rows` and `i`."""
    rows_type, i_type = signature.args[:2]
    rows = context.make_array(rows_type)(context, builder, args[0])
    i = context.cast(builder, args[1], i_type, types.intp)
    row = cgutils.get_item_pointer(
        context, builder, rows_type, rows, [i], boundscheck=context.enable_boundscheck
    )
    first = builder.bitcast(row, _PIECE.as_pointer())
    return [builder.gep(first, [_INT(k)]) for k in range(_row_of(rows_type).n_pieces)]


def _call_llvm(builder: Any, name: str, returns: Any, args: list[Any], **options: Any) -> Any:
    kind = ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args, **options)


@intrinsic
def _load(_: Any, rows: Any, i: Any) -> Recipe:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        addresses = _addresses(context, builder, signature, args)
        return _from_pieces(builder, [builder.load(address, align=4) for address in addresses])

    return _row_of(rows)(rows, i), emit


@intrinsic
def _store(_: Any, rows: Any, i: Any, row: Any) -> Recipe:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for piece, address in zip(_pieces(builder, args[2]), _addresses(context, builder, signature, args)):
            builder.store(piece, address, align=4)

    return types.void(rows, i, _row_of(rows)), emit


@intrinsic
def _zero_row(_: Any, rows: Any) -> Recipe:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return ir.Constant(context.get_value_type(signature.return_type), None)

    return _row_of(rows)(rows), emit


@intrinsic
def _prefetch(_: Any, rows: Any, i: Any) -> Recipe:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for_reading, keep_in_all_caches, is_data = _INT(0), _INT(3), _INT(1)
        for address in _addresses(context, builder, signature, args)[:: CACHE_LINE // (4 * LANES)]:
            hint = [address, for_reading, keep_in_all_caches, is_data]
            _call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), hint)

    return types.void(rows, i), emit


@intrinsic
def _dot(_: Any, u: Any, v: Any) -> Recipe:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        total = _PIECE(None)
        for x, y in zip(_pieces(builder, args[0]), _pieces(builder, args[1])):
            total = builder.fadd(total, builder.fmul(x, y, flags=_ANY_ORDER), flags=_ANY_ORDER)
        add_lanes = f"llvm.vector.reduce.fadd.v{LANES}f32"
        return _call_llvm(builder, add_lanes, _FLOAT, [_FLOAT(-0.0), total], fastmath=_ANY_ORDER)

    return types.float32(u, u), emit


@intrinsic
def _add(_: Any, u: Any, v: Any) -> Recipe:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(_pieces(builder, args[0]), _pieces(builder, args[1]))
        return _from_pieces(builder, [builder.fadd(x, y, flags=_ANY_ORDER) for x, y in pairs])

    return u(u, u), emit


@intrinsic
def _scale(_: Any, factor: Any, v: Any) -> Recipe:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        in_first_lane = builder.insert_element(_PIECE(None), args[0], _INT(0))
        in_all_lanes = builder.shuffle_vector(in_first_lane, in_first_lane, ir.VectorType(_INT, LANES)(None))
        scaled = [builder.fmul(in_all_lanes, piece, flags=_ANY_ORDER) for piece in _pieces(builder, args[1])]
        return _from_pieces(builder, scaled)

    return v(types.float32, v), emit


def _compile_as(function: Any, replacement: Any, applies: Callable[..., bool] = lambda *args: True) -> None:
    """Where a kernel calls `function`, and `applies` to the types of the arguments, use `replacement`."""
    register = overload(function, strict=False, jit_options={"forceinline": True, "_nrt": False})
    register(lambda *args: replacement if applies(*args) else None)


_compile_as(load, lambda rows, i: _load(rows, i))
_compile_as(store, lambda rows, i, row: _store(rows, i, row))
_compile_as(zero_row, lambda rows: _zero_row(rows))
_compile_as(prefetch, lambda rows, i: _prefetch(rows, i))
_compile_as(dot, lambda u, v: _dot(u, v))
_compile_as(operator.add, lambda u, v: _add(u, v), lambda u, v: isinstance(v, RowType))
_compile_as(operator.iadd, lambda u, v: _add(u, v), lambda u, v: isinstance(v, RowType))
_compile_as(operator.mul, lambda factor, v: _scale(factor, v), lambda factor, v: isinstance(v, RowType))
