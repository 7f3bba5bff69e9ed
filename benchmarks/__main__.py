"""Time the product beside JuPedSim and FloorFieldModel, and print a Markdown table."""

import argparse
import contextlib
import importlib
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

from benchmarks import table
from benchmarks.timing import command

_MODULES = (
    "rates",
    "commands",
    "scale",
    "buildings",
    "behaviours",
    "reading",
)  # in the table's order
_PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def main() -> int:
    options = _options()
    plan = options.plan.resolve() if options.plan.exists() else options.plan
    settings = {key: value for key in ("scale", "people") if (value := getattr(options, key))}
    given = table.Given({"source": str(plan), **settings})
    rows, failed = [], []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["PYTHONPYCACHEPREFIX"] = folder  # as installed: bytecode is compiled once
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        command("compare room --runs 2 --out warm")
        for name in options.names or table.BENCHMARKS:
            began = time.perf_counter()
            try:
                for row in table.BENCHMARKS[name](given):
                    rows.append(row)
                    print(table.line(row), file=sys.stderr)
            except Exception:
                traceback.print_exc()
                failed.append(name)
            print(f"{name}: {time.perf_counter() - began:.0f} s", file=sys.stderr)
    print(text := table.markdown(rows))
    if failed:
        print(f"Failed, so the table is not whole: {', '.join(failed)}", file=sys.stderr)
    elif options.write:
        table.write(text, _PAGE)
    return bool(failed)


def _options() -> argparse.Namespace:
    for module in _MODULES:
        importlib.import_module(f"benchmarks.{module}")
    listed = (f"  {name:10}{each.__doc__}" for name, each in table.BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="\n".join(["names:", *listed]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--plan", type=Path, default="office", help="a picture, scenario or map")
    parser.add_argument("--scale", type=float, help="of --plan, in metres per pixel")
    parser.add_argument("--people", type=int, help="on --plan")
    parser.add_argument("--write", action="store_true", help="put the table in docs/performance.md")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in table.BENCHMARKS]:
        parser.error(f"no benchmark {unknown[0]!r}; choose from {', '.join(table.BENCHMARKS)}")
    if options.write and options.names:
        parser.error("--write replaces the whole table, so leave out the names")
    return options


if __name__ == "__main__":
    sys.exit(main())
