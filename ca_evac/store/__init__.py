"""Results on disk."""

from ca_evac.store.folder import guard, replacing, unused_folder

__all__ = ["guard", "replacing", "unused_folder"]
