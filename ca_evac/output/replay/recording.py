"""A run as frames, few enough to keep in a page."""

import math
from dataclasses import dataclass
from threading import Event

import numpy as np

from ca_evac.analysis.crowding import levels_at
from ca_evac.analysis.trajectories import expected_end
from ca_evac.arrays import Floats, Ints
from ca_evac.engines import FRAME_S, People, Run, Setup, simulate
from ca_evac.output.replay.density import local_density

MOST_ROWS = 2_400_000  # people x frames in one page, at under 3 bytes of the file each
FORCE_STEPS_N = (50, 200, 500, 1000, 3000)
_MOST_FRAMES = 3_000
_SHORTEST_PERIOD = 2
_RECOLOUR_S = 1.0


@dataclass(frozen=True, eq=False)
class Frame:
    """The people not yet seen to leave, who are the first so many of `Recording`'s."""

    x: Floats
    y: Floats
    sheet: Ints
    level: Ints  # of service, from 0 for A
    force: Ints  # how many of FORCE_STEPS_N the contact force reaches


@dataclass(frozen=True, eq=False)
class Recording:
    """People are in order of leaving, the last first. Each has one frame on the threshold."""

    run: Run
    has_forces: bool
    step_s: float
    end_s: float
    start_s: Floats
    exit_s: Floats  # infinite for someone who stayed inside
    frames: list[Frame]


def record(
    setup: Setup, run: Run, most_rows: int = MOST_ROWS, cancel: Event | None = None
) -> Recording:
    """Simulate `run` again, at 5 frames a second or as many as `most_rows` allows."""
    exit_s = np.nan_to_num(run.exit_time, nan=np.inf)
    order = np.argsort(-exit_s, kind="stable")
    expected_s = expected_end(setup, run)
    fewest = max(exit_s.clip(0, expected_s).sum() / most_rows, expected_s / _MOST_FRAMES)
    period = max(_SHORTEST_PERIOD, math.ceil(fewest / FRAME_S))
    camera = _Camera(setup, order, exit_s[order], period)
    simulate(setup, run.number, [camera], cancel)
    camera.sample(len(camera.frames) * camera.step_s, camera.people)  # the run ends between frames
    end_s = min((len(camera.frames) - 1) * camera.step_s, setup.scenario.time_limit)
    if run.ending == "empty":
        end_s = float(exit_s.max())
    return Recording(
        run,
        camera.forces,
        camera.step_s,
        end_s,
        run.start_time[order],
        exit_s[order],
        camera.frames,
    )


class _Camera:
    def __init__(self, setup: Setup, order: Ints, exit_s: Floats, period: int) -> None:
        self.plan, self.order, self.exit_s, self.period = setup.plan, order, exit_s, period
        self.forces = setup.scenario.model == "sfm"
        self.step_s = round(period * FRAME_S, 6)
        self.frames: list[Frame] = []
        self.level = np.zeros(len(order), np.uint8)

    def sample(self, time: float, people: People) -> None:
        self.people = people
        who = self.order[: np.count_nonzero(self.exit_s > time - self.step_s)]
        x, y = people.x[who], people.y[who]
        if len(self.frames) % math.ceil(_RECOLOUR_S / self.step_s) == 0:
            inside = np.count_nonzero(self.exit_s > time)
            density = local_density(self.plan, x[:inside], y[:inside])
            self.level[:inside] = levels_at(self.plan, x[:inside], y[:inside], density)
        sheet = self.plan.sheets_at(x, y)
        force = np.zeros(len(who), np.uint8)
        if self.forces:
            force[:] = np.searchsorted(FORCE_STEPS_N, people.contact_force[who], "right")
        self.frames.append(Frame(x, y, sheet, self.level[: len(who)].copy(), force))
