"""Walking-distance fields and routes on a plan, for both engines."""

from ca_evac.routing.danger import hazard_outlines
from ca_evac.routing.routes import Route, Routes, nearest, solve

__all__ = ["Route", "Routes", "hazard_outlines", "nearest", "solve"]
