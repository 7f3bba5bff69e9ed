"""What the user asks for: frozen, checked values that options, files and Python all build."""

from ca_evac.scenario.examples import examples
from ca_evac.scenario.files import Source, load, to_toml
from ca_evac.scenario.model import Calibration, Floor, Model, Reading, Scenario
from ca_evac.scenario.shapes import Exit, Ruler, Shape

__all__ = [
    "Calibration",
    "Exit",
    "Floor",
    "Model",
    "Reading",
    "Ruler",
    "Scenario",
    "Shape",
    "Source",
    "examples",
    "load",
    "to_toml",
]
