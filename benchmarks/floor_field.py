"""Prints FloorFieldModel's person-steps per CPU second. It runs in that package's environment."""

import time

import numpy as np
from FloorFieldModel import FloorFieldModel

_MOST_S = 2.0

if __name__ == "__main__":
    model = FloorFieldModel("cells.npy")
    model.params()
    model.save_state = lambda: None  # the others write no trajectories either
    model.positions = np.load("people.npy")
    model.update_map()
    done, began = 0, time.process_time()
    while len(model.positions) and time.process_time() - began < _MOST_S:
        done += len(model.positions)
        model.update_step()
    print(done / (time.process_time() - began))
