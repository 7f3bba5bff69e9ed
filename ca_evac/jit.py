"""The one place that says how kernels are compiled and where the machine code is kept."""

import hashlib
import inspect
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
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
    if folder := _cache_folder(Path(inspect.getfile(function))):
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        compiled.enable_caching()
        numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)


def rule(function: Function) -> Function:
    """Compile a part of a kernel. It is inlined, cannot allocate, and counts no references."""
    return cast(
        Function,
        numba.njit(**_FLAGS, forceinline=True, no_cfunc_wrapper=True, _nrt=False)(function),
    )


@contextmanager
def on_compiling(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` whenever a kernel is not in the cache and has to be compiled."""

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            notify()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


@cache
def _cache_folder(source: Path) -> Path | None:
    """A writable folder named after all the code that the kernels in `source` may draw on."""
    code = b"".join(path.read_bytes() for path in sorted(_drawn_on(source)))
    top = Path(os.environ.get("CA_EVAC_CACHE") or user_cache_path("ca-evac"))
    folder = top / hashlib.sha256(code).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@cache
def _drawn_on(source: Path) -> frozenset[Path]:
    """A file with kernels and the files that it takes rules and constants from.

    numba itself notices only edits to a kernel's own file.
    """
    names = re.findall(r"^from ca_evac\.([\w.]+) import", source.read_text("utf-8"), re.MULTILINE)
    if "jit" not in names:
        return frozenset([source])
    files = (Path(__file__).parent.joinpath(*name.split(".")).with_suffix(".py") for name in names)
    return frozenset([source]).union(*(_drawn_on(file) for file in files if file.is_file()))
