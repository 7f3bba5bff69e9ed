"""The one place that says how kernels are compiled and where the machine code is kept."""

import hashlib
import inspect
import os
import pickle
import re
import sys
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, compiler, event, serialize
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

MOST_CACHED_BYTES = 20_000_000  # many releases' worth; what was used longest ago goes first

# Everything in `fastmath=True` but the flags that assume away NaN and infinity.
_FLAGS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"nsz", "arcp", "contract", "afn", "reassoc"},
    "no_cfunc_wrapper": True,
}
_IMPORT = re.compile(r"^from (ca_evac[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def kernel(function: Function, allocates: bool = True) -> Function:
    """Compile a function that Python calls, on first use, and keep the result on disk."""
    compiled = numba.njit(**_FLAGS, _nrt=allocates)(function)
    compiled._cache = _MachineCode(function)
    return cast(Function, compiled)


def lean_kernel(function: Function) -> Function:
    """A kernel that cannot allocate and counts no references, so that a call costs less."""
    return kernel(function, allocates=False)


def rule(function: Function) -> Function:
    """Compile a part of a kernel. It is inlined, cannot allocate, and counts no references."""
    return cast(Function, _Rule(function))


class Bound:
    """A kernel and any first arguments, for many calls whose other arguments keep their types.

    Telling the types of nested tuples takes longer than a short call, so it is done only once.
    """

    def __init__(self, kernel: Any, *arguments: Any) -> None:
        self._kernel, self._arguments, self._code = kernel, arguments, None

    def __call__(self, *others: Any) -> Any:
        if self._code:
            return self._code(*self._arguments, *others)
        result = self._kernel(*self._arguments, *others)
        versions = list(dict.values(self._kernel.overloads))  # its own method hashes every type
        self._code = versions[0].entry_point if len(versions) == 1 else self._kernel
        return result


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


def cache_folder() -> Path:
    """Where the product keeps what it can make again. It may not exist yet."""
    return Path(os.environ.get("CA_EVAC_CACHE") or user_cache_path("ca-evac"))


class _Rule:
    """Kernels see a version that Python cannot call, since the way in is slow to compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        flags = _FLAGS | {"forceinline": True, "_nrt": False}
        self._for_kernels = numba.njit(**flags, no_cpython_wrapper=True)(function)
        self._for_python = numba.njit(**flags)(function)
        self._numba_type_ = numba.typeof(self._for_kernels)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self._for_python(*args, **keywords)


class _MachineCode(caching.NullCache):
    """One file for each version of a kernel, named after all that went into it.

    numba's own cache needs a writable folder even to read, fails on a full disk or a damaged file,
    and numbers its files through an index that two processes can mix up. It also sets up the whole
    compiler before it loads anything, which takes longer than a short run.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = (function.__module__, function.__qualname__)
        self._code = _digest(Path(inspect.getfile(function)))

    def load_overload(self, signature: Any, context: Any) -> Any:
        path = self._path(signature, context.codegen())
        try:
            stored = zlib.decompress(path.read_bytes())  # has a checksum
        except (OSError, zlib.error):
            return None
        with suppress(OSError):
            os.utime(path)
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses that hold in this process only
            return
        path = self._path(signature, result.codegen)
        partial = path.with_suffix(f".{uuid.uuid4().hex}.kernel")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(zlib.compress(serialize.dumps(result._reduce())))
            partial.replace(path)
            _prune(path.parent)

    def _path(self, signature: Any, codegen: Any) -> Path:
        tools = (sys.version, numba.__version__, codegen.magic_tuple())
        switches = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
        key = repr((self._name, self._code, _layout(signature), tools, switches))
        name = hashlib.sha256(key.encode()).hexdigest()[:32]
        return cache_folder() / "kernels" / f"{name}.kernel"


def _layout(kinds: Any) -> list[Any]:
    """Types in words, with the order of the fields of named tuples, wherever those are defined."""
    return [
        (str(kind), getattr(kind, "fields", ()), _layout(getattr(kind, "types", ())))
        for kind in kinds
    ]


def _prune(folder: Path) -> None:
    files = [(path.stat(), path) for path in folder.glob("*.kernel")]
    kept = 0
    for stat, path in sorted(files, key=lambda file: -file[0].st_mtime):
        kept += stat.st_size
        if kept > MOST_CACHED_BYTES:
            path.unlink(missing_ok=True)


@cache
def _digest(source: Path) -> str:
    """Of a file with kernels and the files that it takes rules and constants from."""
    files, waiting = set(), {source}
    while waiting:
        files |= waiting
        waiting = {other for file in waiting for other in _imported(file)} - files
    return hashlib.sha256(b"".join(sorted(file.read_bytes() for file in files))).hexdigest()


@cache
def _imported(source: Path) -> list[Path]:
    """The package's modules that a file imports, if it has kernels or rules."""
    modules = [
        name
        for module, names in _IMPORT.findall(source.read_text("utf-8"))
        for name in (module, *(f"{module}.{name}" for name in re.findall(r"\w+", names)))
    ]
    files = (Path(__file__).parents[1] / f"{name.replace('.', '/')}.py" for name in modules)
    return [file for file in files if file.is_file()] if __name__ in modules else []
