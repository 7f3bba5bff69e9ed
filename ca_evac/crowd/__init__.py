"""Who starts where, how fast and when."""

from ca_evac.crowd.drawing import Crowd, draw_crowd, head_count

__all__ = ["Crowd", "draw_crowd", "head_count"]
