"""Runs a command, and writes its wall time and peak memory to a file.

A child's peak memory starts at its parent's, so the parent has to be a process as small as this.
"""

import os
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    _, record, *command = sys.argv
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    Path(record).write_text(f"{time.perf_counter() - began} {usage.ru_maxrss * 1024 / 1e9}")
    sys.exit(os.waitstatus_to_exitcode(status))
