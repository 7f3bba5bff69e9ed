"""The whole-process time of a large obstacle study, on one core and on two. Linux only."""

import json
import os
import subprocess
import sys
import time

RUNS = 100
# 5 x 5 x 4 pillars before the door of the bundled room, which holds 200 people.
_STUDY = (
    "obstacle room --model ca --calibration design --speed 1.34 --json "
    "--sizes 0.2:1:0.2 --distances 0.8:2.4:0.4 --offsets 0:0.75:0.25"
)


def study_seconds(cores: int, runs: int = RUNS) -> float:
    """Wall time of the command, held to this many cores, from its start to its exit."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    if len(allowed) < cores:
        raise RuntimeError(f"this needs {cores} cores, and there are {len(allowed)}")
    command = [sys.executable, "-c", "from ca_evac.cli import main; main()", *_STUDY.split()]
    began = time.perf_counter()
    done = subprocess.run(
        [*command, "--runs", str(runs)],
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        stdout=subprocess.PIPE,
        check=True,
    )
    seconds, summary = time.perf_counter() - began, json.loads(done.stdout)
    if summary["runs_made"] < 101 * runs:
        raise RuntimeError("runs were resumed or variants failed, so this time does not count")
    return seconds


def study_times() -> dict[str, float]:
    """Of 100 variants x 100 runs of 200 people, with the kernels already compiled."""
    study_seconds(2, runs=1)
    one, two = study_seconds(1), study_seconds(2)
    return {"one_core_s": one, "two_cores_s": two, "speed_up": one / two}


if __name__ == "__main__":
    print(json.dumps(study_times(), indent=2))
