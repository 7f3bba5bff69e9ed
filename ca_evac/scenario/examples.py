"""The bundled maps."""

from pathlib import Path


def examples() -> dict[str, Path]:
    """Each bundled scenario file by its name."""
    in_wheel, in_checkout = Path(__file__).parent / "maps", Path(__file__).parents[2] / "maps"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}
