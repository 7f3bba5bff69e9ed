"""From a picture or a PDF page to floor, walls, exits and start areas. Colours stop here."""

from ca_evac.plan.picture.drawing import EXIT, FLOOR, START, WALL, Drawing, Frame, UnusedColour
from ca_evac.plan.picture.read import read_drawing

__all__ = ["EXIT", "FLOOR", "START", "WALL", "Drawing", "Frame", "UnusedColour", "read_drawing"]
