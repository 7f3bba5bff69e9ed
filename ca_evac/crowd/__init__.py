"""Who starts where, how fast and when, and which way they choose."""

from ca_evac.crowd.drawing import Crowd, draw_crowd
from ca_evac.crowd.population import Population, head_count, populate

__all__ = ["Crowd", "Population", "draw_crowd", "head_count", "populate"]
