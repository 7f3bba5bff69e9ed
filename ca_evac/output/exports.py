"""Trajectories in the formats that PedPy reads."""

from pathlib import Path

from ca_evac.analysis.trajectories import Trajectories

_ROWS_AT_ONCE = 100_000


def write_text(path: Path, paths: Trajectories) -> None:
    with path.open("w", encoding="ascii") as file:
        file.write(f"# framerate: {paths.frames_per_s:g} fps\n# id frame x/m y/m z/m\n")
        for start in range(0, len(paths.x), _ROWS_AT_ONCE):
            columns = (paths.person, paths.frame, paths.x, paths.y)
            rows = zip(*(c[start : start + _ROWS_AT_ONCE].tolist() for c in columns), strict=True)
            file.writelines(map("%d %d %.3f %.3f 0\n".__mod__, rows))
