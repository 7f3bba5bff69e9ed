"""Results on disk."""

from ca_evac.store.folder import guard, replacing, unused_folder
from ca_evac.store.results import StoredResults, load_results

__all__ = ["StoredResults", "guard", "load_results", "replacing", "unused_folder"]
