"""The two models behind one contract, and the driver that runs either."""

from dataclasses import replace

from ca_evac.engines import ca, sfm
from ca_evac.engines.contract import FRAME_S, Engine, People
from ca_evac.engines.driver import Ending, Recorder, Run, Setup, simulate
from ca_evac.plan import Plan
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario

__all__ = [
    "FRAME_S",
    "Ending",
    "People",
    "Recorder",
    "Run",
    "Setup",
    "prepare_engine",
    "simulate",
    "with_threads",
]


def prepare_engine(scenario: Scenario, plan: Plan, routes: Routes) -> Engine:
    return {"ca": ca, "sfm": sfm}[scenario.model].prepare(scenario, plan, routes)


def with_threads(setup: Setup, threads: int) -> Setup:
    """Let each run use several threads, if its engine can. The results stay the same."""
    if threads > 1 and isinstance(setup.engine, sfm.Forces):
        return replace(setup, engine=replace(setup.engine, threads=threads))
    return setup
