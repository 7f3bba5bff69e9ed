"""Standard tests and experiments, as ordinary scenarios with criteria.

Each sub-package is a suite: its name is what `ca-evac verify` takes, and its `SUITE` lists its
cases. `cases.py` says what a case is, and `lab.py` what it may do.
"""
