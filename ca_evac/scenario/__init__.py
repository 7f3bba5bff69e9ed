"""What the user asks for: frozen, checked values that options, files and Python all build."""

from ca_evac.scenario.behaviour import Behaviour, Hazard
from ca_evac.scenario.examples import copy_examples, examples
from ca_evac.scenario.files import Source, load, to_toml
from ca_evac.scenario.model import Building, Calibration, Floor, Model, Reading, Scenario, Storey
from ca_evac.scenario.occupants import Distribution, Group, Phase
from ca_evac.scenario.shapes import Exit, Ruler, Shape
from ca_evac.scenario.stairs import CountingLine, Flight, Stair, StairEnd

__all__ = [
    "Behaviour",
    "Building",
    "Calibration",
    "CountingLine",
    "Distribution",
    "Exit",
    "Flight",
    "Floor",
    "Group",
    "Hazard",
    "Model",
    "Phase",
    "Reading",
    "Ruler",
    "Scenario",
    "Shape",
    "Source",
    "Stair",
    "StairEnd",
    "Storey",
    "copy_examples",
    "examples",
    "load",
    "to_toml",
]
