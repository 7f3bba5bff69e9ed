"""From a picture to a `Plan`: walls, exits and areas in metres. Colours stop here."""

from ca_evac.plan.building import read_plan
from ca_evac.plan.model import Plan, Sheet
from ca_evac.plan.parts import Exit, Gates, Ground, Region

__all__ = ["Exit", "Gates", "Ground", "Plan", "Region", "Sheet", "read_plan"]
