"""What the user asks for: frozen, checked values that options, files and Python all build."""

from ca_evac.scenario.examples import copy_examples, examples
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
    "copy_examples",
    "examples",
    "load",
    "to_toml",
]
