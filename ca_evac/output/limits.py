"""The limit on the size of trajectories, which have a row for each person and frame."""

import numpy as np

from ca_evac.analysis.hand import TOGAWA_FLOW
from ca_evac.analysis.trajectories import expected_end
from ca_evac.crowd import draw_crowd
from ca_evac.engines import FRAME_S
from ca_evac.errors import InputError
from ca_evac.studies.ensemble import Result
from ca_evac.studies.preparation import Inspection

MOST_ROWS = 20_000_000  # about 0.5 GB of text and 1 GB of SQLite


def expected_rows(inspection: Inspection) -> float:
    """Before any run, from the walks and the exits' width. It errs low; 0 if nothing can run."""
    scenario, plan = inspection.scenario, inspection.plan
    if not (inspection.runnable and inspection.population.people):
        return 0
    crowd = draw_crowd(scenario, plan, inspection.population, 0)
    walk = inspection.routes.distance[0][plan.pixel(crowd.x, crowd.y)]
    free = np.sort((crowd.start_time + walk / crowd.speed)[np.isfinite(walk)])
    queued = np.arange(len(free)) / (TOGAWA_FLOW * sum(exit_.width_m for exit_ in plan.exits))
    return float(np.maximum(free, queued).clip(0, scenario.time_limit).sum()) / FRAME_S


def rows(result: Result) -> float:
    run = result.typical_run
    end = expected_end(result.setup, run)
    return float(np.nan_to_num(run.exit_time, nan=end).sum()) / FRAME_S


def too_large(count: float) -> InputError | None:
    if count <= MOST_ROWS:
        return None
    return InputError(
        f"The trajectories would have about {count:,.0f} rows, one for each person and tenth of a "
        f"second; the limit is {MOST_ROWS:,}. Leave out --trajectories, or give fewer --people or "
        "a shorter --time-limit."
    )
