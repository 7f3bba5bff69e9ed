"""People on their own: speeds, stairs, delays and walls."""

import math
from collections.abc import Callable

import numpy as np
import shapely
from scipy import stats

from ca_evac.arrays import Floats
from ca_evac.crowd.profiles import RIMEA_SPEEDS, RIMEA_SPREAD
from ca_evac.engines import FRAME_S, Setup
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.scenario.stairs import SLOPE_DEGREES
from ca_evac.verification.cases import Outcome, Plot, Series
from ca_evac.verification.lab import Lab
from ca_evac.verification.observing import passing_times
from ca_evac.verification.plans import Keys, flight, stair_end, standing

_RUNS = 8  # one for each way that the automaton's grid is laid
_STAIR_M, _STAIR_TOLERANCE = 10, 0.05
_MOVING_M_S = 0.1
_AWAY_M, _AWAY_FRAMES = 1.0, 40  # a walk, even for someone who has to squeeze past another


def corridor(lab: Lab, speed: float, least_s: float, most_s: float) -> Outcome:
    times = []
    for angle in (0, 45):
        sketch = Sketch(((-1, 0, 40, 2),), ((40, 0, 40.2, 2),), angle=angle)
        setup = lab.prepare(sketch, groups=[standing("walker", sketch, [(0, 1)], speed=speed)])
        times.append([run.exit_time[0] for run in lab.runs(setup, _RUNS)])
    straight, turned = (f"{min(each):.1f} to {max(each):.1f} s" for each in times)
    return Outcome(
        f"{straight}; turned, {turned}", least_s <= np.min(times) and np.max(times) <= most_s
    )


def stair(lab: Lab, rising: bool, expected_m_s: float, **walker: object) -> Outcome:
    """Both of the ways to draw one: as steps within a picture, and between two floors."""
    times = np.array([_on_a_flight(lab, rising, walker), _between_floors(lab, rising, walker)])
    expected = _STAIR_M / expected_m_s
    return Outcome(
        f"{times[0]:.1f} s within a picture and {times[1]:.1f} s between floors, "
        f"against {expected:.1f} s",
        np.abs(times / expected - 1).max() <= _STAIR_TOLERANCE,
    )


def _on_a_flight(lab: Lab, rising: bool, walker: Keys) -> float:
    run = _STAIR_M * math.cos(math.radians(SLOPE_DEGREES))
    sketch, steps = Sketch(((-3, 0, 11, 2),), ((11, 0, 11.2, 2),)), (0, 0, run, 2)
    groups = [standing("walker", sketch, [(-2, 1)], **walker)]
    setup = lab.prepare(sketch, groups=groups, flights=[flight(sketch, steps, rising)])
    first, _, last, _ = sketch.span(*steps)
    walks = [places.real for _, places in lab.paths(setup, _RUNS)]
    return float(np.mean([passing_times(x, last) - passing_times(x, first) for x in walks]))


def _between_floors(lab: Lab, rising: bool, walker: Keys) -> float:
    start, goal = Sketch(((0, 0, 4, 2),)), Sketch(((0, 0, 4, 2),), ((4, 0, 4.2, 2),))
    ends = [stair_end("Start", start, (4, 0, 4, 2)), stair_end("Goal", goal, (0, 0, 0, 2))]
    bottom, top = ends if rising else ends[::-1]
    rise = _STAIR_M * math.sin(math.radians(SLOPE_DEGREES))
    setup = lab.prepare(
        goal,
        floor_name="Goal",
        floors=[lab.floor("Start", start)],
        stairs=[{"name": "Stair", "kind": "straight", "top": top, "bottom": bottom, "rise": rise}],
        groups=[standing("walker", start, [(1, 1)], floor="Start", **walker)],
    )
    return (
        float(np.mean([_on_stairs(setup, at).sum() for _, at in lab.paths(setup, _RUNS)])) * FRAME_S
    )


def _on_stairs(setup: Setup, places: Floats) -> Floats:
    stairs = np.array([sheet.stair for sheet in setup.plan.sheets])
    return stairs[setup.plan.sheets_at(places.real, places.imag)]


def delays(lab: Lab) -> Outcome:
    delay = {"distribution": "uniform", "min": 10, "max": 100}
    setup = lab.prepare(room(8, 5, 1), people=10, pre_movement=delay)
    pairs = [(run.start_time, _setting_off(places)) for run, places in lab.paths(setup, _RUNS)]
    due, left = np.concatenate(pairs, axis=1)
    late, order = left - due, due.argsort()
    return Outcome(
        f"{late.min():+.2f} to {late.max():+.2f} s from their times",
        np.abs(late).max() <= 0.5 and due.min() >= 10 and due.max() <= 100,
        [Plot("Delay (s)", "Start after the delay (s)", [Series("", due[order], late[order])])],
    )


def _setting_off(places: Floats) -> Floats:
    """The end of the first frame of a walk. Stepping aside for somebody is too short for one."""
    later = places[np.minimum(np.arange(len(places) - 1) + _AWAY_FRAMES, len(places) - 1)]
    moving = np.abs(np.diff(places, axis=0)) > _MOVING_M_S * FRAME_S
    away = (np.abs(later - places[:-1]) > _AWAY_M) | (later == places[-1])
    return ((moving & away).argmax(0) + 1) * FRAME_S


def corner(lab: Lab) -> Outcome:
    sketch = Sketch(((0, 0, 12, 2), (10, 0, 12, 12)), ((10, 12, 12, 12.2),), ((0, 0, 6, 2),))
    ground, crossed, count = sketch.open_ground, 0, 0
    for _, places in lab.paths(lab.prepare(sketch, people=20), _RUNS):
        paths = shapely.linestrings(places.real.T, places.imag.T)
        crossed, count = crossed + np.sum(~shapely.covers(ground, paths)), count + len(paths)
    return Outcome(f"{crossed} of {count} paths enter a wall", not crossed)


def speeds(
    lab: Lab, kinds: list[Keys], share_slower: Callable[[Floats], Floats], table: str
) -> Outcome:
    """Fifty people, dealt out among `kinds` of group, cross a hall side by side."""
    sketch = Sketch(((0, 0, 26, 100),), ((26, 0, 26.2, 100),))
    points = [(1.0, y) for y in range(1, 100, 2)]
    groups = [
        standing(f"group {k + 1}", sketch, points[k :: len(kinds)], **kind)
        for k, kind in enumerate(kinds)
    ]
    first, _, last, _ = sketch.span(4, 0, 24, 0)
    walks = [places.real for _, places in lab.paths(lab.prepare(sketch, groups=groups), _RUNS)]
    walked = np.sort([20 / (passing_times(x, last) - passing_times(x, first)) for x in walks], None)
    test = stats.kstest(walked, share_slower)
    ours = Series("", walked, 100 * np.arange(1, len(walked) + 1) / len(walked))
    reference = Series(table, walked, 100 * share_slower(walked))
    return Outcome(
        f"{walked[0]:.2f} to {walked[-1]:.2f} m/s, mean {walked.mean():.2f}; p = {test.pvalue:.2f}",
        test.pvalue >= 0.01,
        [Plot("Speed walked (m/s)", "People who are slower (%)", [ours], [reference])],
    )


def speeds_by_age(lab: Lab) -> Outcome:
    means = np.array([RIMEA_SPEEDS[age] for age in (20, 30, 40, 50, 60)])
    normal = {"distribution": "normal", "min": 0.3, "max": 3}
    kinds = [{"speed": normal | {"mean": mean, "sd": RIMEA_SPREAD * mean}} for mean in means]
    return speeds(
        lab,
        kinds,
        lambda v: stats.norm.cdf(v[:, None], means, RIMEA_SPREAD * means).mean(1),
        "RiMEA",
    )
