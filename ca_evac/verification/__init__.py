"""Standard tests and experiments, as ordinary scenarios with criteria."""
