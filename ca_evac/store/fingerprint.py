"""Digests that change whenever a result might."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from pathlib import Path

_LIBRARIES = ("numba", "numpy", "pillow", "scipy", "shapely")


def digest(*values: object) -> str:
    """Of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


@cache
def code_digest() -> str:
    """Of the package's source, and the versions of the libraries that compute its results."""
    package = Path(__file__).parents[1]
    files = {
        path.relative_to(package).as_posix(): path.read_text("utf-8")
        for path in package.rglob("*.py")
    }
    return digest(files, [version(name) for name in _LIBRARIES])
