"""Evacuation times from a picture of a floor plan."""
