"""Ensembles, comparisons, sweeps and searches: batches of runs given to one executor."""
