"""The product timed beside its peers. Run `python -m benchmarks --help`."""
