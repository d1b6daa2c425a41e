"""The two decorators that hand our functions to numba, which turns them into machine code.

With NUMBA_DISABLE_JIT=1 both do nothing, and you can step through any kernel in a debugger.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {
    # Sums may be reordered. We leave out "assume no NaN", so that a diverging model stays inside its arrays.
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
    "error_model": "numpy",  # no test for zero before each division
    "_nrt": False,  # kernels make no arrays, so they can skip counting references to them
}

# numba reuses a kernel's machine code until the kernel's own file changes, even if a function that it calls
# has changed. Filing the code under a digest of this whole folder means that stale code is never found.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_DIGEST = hashlib.sha256(_SOURCES + repr(numba.config.BOUNDSCHECK).encode()).hexdigest()[:12]


def kernel(function: Function) -> Function:
    """A loop that Python calls. It is compiled once, kept on disk, and lets other threads run beside it."""
    function.__qualname__ += f"_{_DIGEST}"
    return numba.njit(nogil=True, cache=True, **_OPTIONS)(function)


def inline(function: Function) -> Function:
    """A step that is pasted into the kernels that use it. Called from Python, it runs as plain NumPy."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)
