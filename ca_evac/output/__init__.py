"""Tables, trajectories, figures and reports."""
