"""The one place that says how kernels are compiled and where the machine code is kept."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Everything in `fastmath=True` but the flags that assume away NaN and infinity.
_FLAGS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"nsz", "arcp", "contract", "afn", "reassoc"},
}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, on first use, and keep the result on disk."""
    compiled = numba.njit(**_FLAGS, no_cfunc_wrapper=True)(function)
    if folder := _cache_folder(Path(inspect.getfile(function)).parent):
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        compiled.enable_caching()
        numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)


def rule(function: Function) -> Function:
    """Compile a part of a kernel. It is inlined, cannot allocate, and counts no references."""
    return cast(
        Function, numba.njit(**_FLAGS, forceinline=True, no_cfunc_wrapper=True, _nrt=False)(function)
    )


@cache
def _cache_folder(package: Path) -> Path | None:
    """A writable folder named after the sources that the kernels in `package` may draw on.

    numba notices only edits to a kernel's own file. A kernel may also use rules and constants
    from its own folder and the folders above it, so those decide the folder's name.
    """
    top = Path(__file__).parent
    folders = [folder for folder in (package, *package.parents) if folder.is_relative_to(top)]
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py"))]
    name = hashlib.sha256(b"".join(sources)).hexdigest()[:16]
    folder = Path(os.environ.get("CA_EVAC_CACHE") or user_cache_path("ca-evac")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
