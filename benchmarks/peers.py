"""JuPedSim and FloorFieldModel, on the floor and with the crowd of one of our runs."""

import math
import os
import subprocess
import sys
import time
import venv
from pathlib import Path
from typing import Any

import jupedsim as jps
import numpy as np
import shapely
from scipy import ndimage, spatial
from skimage.measure import block_reduce

import ca_evac
from ca_evac.arrays import Floats, Ints
from ca_evac.crowd.profiles import USUAL_SPEED
from ca_evac.engines import Run
from ca_evac.jit import cache_folder
from ca_evac.output.exports import walkable_area
from ca_evac.plan import Plan
from ca_evac.plan.lattice import CELL_M
from ca_evac.plan.parts import Ground

_PERSON_STEPS = 500_000  # of JuPedSim's, for a rate
_SPACING_M = 0.42  # JuPedSim refuses bodies of 0.4 m that touch each other or a wall
_SMOOTHING_M = 0.08  # takes the raster's steps off the walls, which would slow JuPedSim down
_FLOOR_FIELD = ("FloorFieldModel==0.1.5", "pandas<3")  # it imports pandas without declaring it
_STEP_S = CELL_M / USUAL_SPEED  # what one of FloorFieldModel's steps stands for


def jupedsim_rate(**settings: Any) -> float:
    """Simulated person-seconds per CPU second."""
    simulation, done = _jupedsim(settings), 0
    began = time.process_time()
    while done < _PERSON_STEPS and simulation.agent_count():
        done += simulation.agent_count()
        simulation.iterate()
    return done * simulation.delta_time() / (time.process_time() - began)


def jupedsim_seconds(simulated_s: float, **settings: Any) -> float:
    """CPU time for the first seconds of one run, or for all of it if it ends sooner."""
    simulation = _jupedsim(settings)
    began = time.process_time()
    while simulation.elapsed_time() < simulated_s and simulation.agent_count():
        simulation.iterate()
    return time.process_time() - began


def floor_field_rate(**settings: Any) -> float:
    """Simulated person-seconds per CPU second."""
    plan, run = _first_run(settings)
    side = round(CELL_M / plan.pitch)
    exits = block_reduce(plan.exit_at >= 0, side, np.any)
    clear = (plan.ground == Ground.SERVED) & (plan.clearance >= (CELL_M - plan.pitch) / 2)
    floor = block_reduce(clear, side, lambda blocks, axis: blocks[..., side // 2, side // 2])
    floor = ndimage.binary_propagation(exits, mask=floor | exits) & ~exits
    sites = np.argwhere(floor)
    cells = np.select([exits, floor], [3, 0], 2).astype(np.int8)
    np.save("cells.npy", np.pad(cells, 1, constant_values=2))
    np.save("people.npy", 1 + sites[_seats((sites[:, ::-1] + 0.5) * CELL_M, run)])
    script = Path(__file__).with_name("floor_field.py")
    alone = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # or idle threads would count against it
    printed = subprocess.check_output([_floor_field_python(), "-I", script], env=alone, text=True)
    return float(printed.split()[-1]) * _STEP_S


def _jupedsim(settings: dict[str, Any]) -> jps.Simulation:
    plan, run = _first_run(settings)
    area = walkable_area(plan, run.start_x, run.start_y).simplify(_SMOOTHING_M)
    doors = [shapely.LineString(e.line).buffer(0.25, cap_style="flat") for e in plan.exits]
    doors = [(door & area).convex_hull for door in doors]
    simulation = jps.Simulation(model=jps.CollisionFreeSpeedModel(), geometry=area)
    stages = {k: simulation.add_exit_stage(doors[k]) for k in np.unique(run.exit)}
    journeys = {k: simulation.add_journey(jps.JourneyDescription([stages[k]])) for k in stages}
    left, bottom, right, top = area.bounds
    sites = np.mgrid[left:right:_SPACING_M, bottom:top:_SPACING_M].reshape(2, -1).T
    sites = sites[shapely.contains_xy(area.buffer(-_SPACING_M / 2), *sites.T)]
    for place, speed, k in zip(sites[_seats(sites, run)], run.speed, run.exit, strict=True):
        person = jps.CollisionFreeSpeedModelAgentParameters(
            position=tuple(place), desired_speed=speed, journey_id=journeys[k], stage_id=stages[k]
        )
        simulation.add_agent(person)
    return simulation


def _first_run(settings: dict[str, Any]) -> tuple[Plan, Run]:
    result = ca_evac.run(**settings, runs=1)
    return result.plan, result.runs[0]


def _seats(sites: Floats, run: Run) -> Ints:
    """For each person in turn, the nearest site that is still free."""
    tree, taken = spatial.KDTree(sites), {}
    if len(sites) < len(run.start_x):
        raise RuntimeError("this crowd is too dense for the peers; give fewer people")
    for place in zip(run.start_x, run.start_y, strict=True):
        counts = (min(8**n, len(sites)) for n in range(1, math.ceil(math.log(len(sites), 8)) + 1))
        nearest = (site for count in counts for site in tree.query(place, count)[1])
        taken[next(site for site in nearest if site not in taken)] = None
    return np.array(list(taken))


def _floor_field_python() -> Path:
    """It pins an old numpy, so it has an environment of its own, made on first use."""
    folder = cache_folder() / "benchmarks" / f"floor-field-{sys.implementation.cache_tag}"
    python, ready = folder / "bin" / "python", folder / "-".join(_FLOOR_FIELD)
    if not ready.exists():
        print(f"Installing FloorFieldModel into {folder}", file=sys.stderr)
        venv.create(folder, clear=True, with_pip=True)
        install = [python, "-I", "-m", "pip", "install", "--quiet", *_FLOOR_FIELD]
        subprocess.run(install, stdout=sys.stderr, check=True)
        ready.touch()
    return python
