"""Figures, as matplotlib `Figure`s that need no window and no global state."""
