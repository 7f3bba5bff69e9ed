"""Trajectories in the formats that PedPy reads."""

import errno
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import shapely
from skimage import measure

from ca_evac.analysis.trajectories import Trajectories
from ca_evac.arrays import Floats
from ca_evac.output.columns import ROWS_AT_ONCE, joined, numbers
from ca_evac.plan import Ground, Plan

_THRESHOLD_M = 0.15  # of floor on each side of an exit's line, where paths end
_BRIDGE_M = 0.005
_ROWS_PER_STATEMENT = 500  # twice as quick as one at a time
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE trajectory_data (
    frame INTEGER NOT NULL, id INTEGER NOT NULL, pos_x REAL NOT NULL, pos_y REAL NOT NULL,
    ori_x REAL NOT NULL, ori_y REAL NOT NULL, PRIMARY KEY (frame, id)
) WITHOUT ROWID;
CREATE TABLE metadata (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE geometry (hash INTEGER NOT NULL PRIMARY KEY, wkt TEXT NOT NULL);
CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);
"""


def write_text(path: Path, paths: Trajectories, plan: Plan) -> None:
    with path.open("wb") as file:
        header = [f"framerate: {paths.frames_per_s:g} fps", *_layout(plan), "id frame x/m y/m z/m"]
        file.write("".join(f"# {line}\n" for line in header).encode())
        for start in range(0, len(paths.x), ROWS_AT_ONCE):
            part = slice(start, start + ROWS_AT_ONCE)
            columns = [numbers(values[part]) for values in (paths.person, paths.frame)]
            columns += [numbers(values[part], 3) for values in (paths.x, paths.y)]
            file.write(joined(columns, b" ", b" 0\n"))


def _layout(plan: Plan) -> Iterator[str]:
    """Without the users' names, since PedPy looks for its units among these lines."""
    if len(plan.sheets) > 1:
        yield "Floors and stairs lie side by side at z = 0, and paths jump from one to the next."
        yield "`sheets` of summary.json names them, and has the same order."
        for k, sheet in enumerate(plan.sheets):
            (x, y), (_, _, right, top) = sheet.offset_m, sheet.box_m
            kind = "stair" if sheet.stair else "floor"
            yield f"sheet {k}, a {kind}: from ({x:g}, {y:g}) to ({right:g}, {top:g})"


def write_sqlite(path: Path, paths: Trajectories, plan: Plan) -> None:
    """Version 2 of JuPedSim's format."""
    first = paths.frame == 0
    landings = np.reshape([portal.centre for portal in plan.portals], (-1, 2))
    area = walkable_area(plan, *np.hstack([[paths.x[first], paths.y[first]], landings.T]))
    wkt = shapely.to_wkt(area, rounding_precision=-1)
    key = zlib.crc32(wkt.encode())
    metadata = {"version": 2, "fps": paths.frames_per_s}
    metadata |= zip(("xmin", "ymin", "xmax", "ymax"), area.bounds, strict=True)
    order = np.argsort(paths.frame, kind="stable")
    columns = (paths.frame, paths.person, paths.x, paths.y, *_headings(paths))
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(_SCHEMA)
            database.executemany("INSERT INTO metadata VALUES (?, ?)", metadata.items())
            database.execute("INSERT INTO geometry VALUES (?, ?)", (key, wkt))
            frames = ((frame, key) for frame in range(paths.frame.max() + 1))
            database.executemany("INSERT INTO frame_data VALUES (?, ?)", frames)
            for start in range(0, len(order), ROWS_AT_ONCE):
                part = order[start : start + ROWS_AT_ONCE]
                rows = np.column_stack([values[part] for values in columns]).astype(float)
                _insert(database, rows.round(3))
    except sqlite3.OperationalError as error:
        raise OSError(errno.EIO, str(error)) from error


def _insert(database: sqlite3.Connection, rows: Floats) -> None:
    """SQLite stores the whole numbers of its INTEGER columns as integers."""
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        some = rows[start : start + _ROWS_PER_STATEMENT]
        places = ",".join(["(?,?,?,?,?,?)"] * len(some))
        database.execute(f"INSERT INTO trajectory_data VALUES {places}", some.ravel().tolist())


def walkable_area(plan: Plan, x: Floats, y: Floats) -> shapely.Polygon:
    """The floor that people at these points can walk on.

    PedPy takes one polygon only, so separate parts are joined by a strip 1 cm wide.
    """
    floor = np.isin(plan.ground, (Ground.SERVED, Ground.CUT_OFF, Ground.EXIT))
    rings = measure.find_contours(np.pad(floor, 1), 0.5)
    lines = [shapely.LineString((ring[:, ::-1] - 0.5) * plan.pitch) for ring in rings]
    shape = shapely.build_area(shapely.MultiLineString(lines)).simplify(plan.pitch / 2)
    doors = [shapely.LineString(e.line).buffer(_THRESHOLD_M, cap_style="flat") for e in plan.exits]
    parts = shapely.get_parts(shapely.union_all([shape, *doors]))
    _, used = shapely.STRtree(parts).query_nearest(shapely.points(x, y))
    parts = parts[np.unique(used)]
    bridges = shapely.buffer(shapely.shortest_line(parts[:-1], parts[1:]), _BRIDGE_M)
    return shapely.union_all([*parts, *bridges])


def _headings(paths: Trajectories) -> tuple[Floats, Floats]:
    """The direction of each person's latest step; east until their first."""
    dx, dy = (np.diff(values, prepend=values[:1]) for values in (paths.x, paths.y))
    dx[paths.frame == 0], dy[paths.frame == 0] = 1, 0
    length = np.hypot(dx, dy)
    latest = np.maximum.accumulate(np.arange(len(dx), dtype=np.int32) * (length > 1e-4))
    return dx[latest] / length[latest], dy[latest] / length[latest]
