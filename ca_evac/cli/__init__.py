"""The `ca-evac` command. Each command imports what is slow only once it runs."""

import errno
import gc
import io
import os
import sys
from contextlib import suppress

from ca_evac.cli.interrupts import ending_on_interrupt
from ca_evac.errors import InputError
from ca_evac.output.text import printable

BAD_INPUT, SOMEONE_INSIDE = 2, 3  # exit statuses

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # imports make many objects, and next to no garbage


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads only cost time
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # so does the search for them
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with ending_on_interrupt():
        try:
            from ca_evac.cli.application import application  # after the settings above

            application(sys.argv[1:])()
        except InputError as error:
            _refuse(str(error))
        except MemoryError:
            _refuse(
                "There is not enough memory for this. Give fewer --people, --runs or --jobs, leave "
                "out --trajectories, or crop the picture. Earlier results are kept."
            )
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EFBIG):
                raise
            with suppress(OSError):
                sys.stdout.close()  # or the interpreter would try again as it ends
            _refuse(f"The output could not be written ({error.strerror}). Make room on its disk.")
        finally:
            gc.freeze()  # spares the interpreter a last search for garbage


def _refuse(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)
    sys.exit(BAD_INPUT)
