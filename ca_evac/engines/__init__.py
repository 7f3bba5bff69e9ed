"""The two models behind one contract, and the driver that runs either."""

from ca_evac.engines import ca, sfm
from ca_evac.engines.contract import FRAME_S, Engine, People
from ca_evac.engines.driver import Ending, Recorder, Run, Setup, simulate
from ca_evac.plan import Plan
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario

__all__ = ["FRAME_S", "Ending", "People", "Recorder", "Run", "Setup", "prepare_engine", "simulate"]


def prepare_engine(scenario: Scenario, plan: Plan, routes: Routes) -> Engine:
    return {"ca": ca, "sfm": sfm}[scenario.model].prepare(scenario, plan, routes)
