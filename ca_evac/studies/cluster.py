"""Runs on a dask.distributed cluster, whose workers need the package but none of the files."""

import dataclasses
import io
import logging
import pickle
import warnings
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Lock
from typing import Any

import distributed

from ca_evac.engines import Setup
from ca_evac.errors import InputError
from ca_evac.plan import Plan
from ca_evac.plan.picture import Drawing
from ca_evac.store.fingerprint import code_digest
from ca_evac.studies.workers import Measure, perform

CONNECT_S, FIRST_WORKER_S = 5, 60
_OTHER_CODE = (
    "A worker has another version of ca-evac or of its libraries, or none, and could give other "
    "results. Install the same versions on every worker, and restart them."
)


class Parcel:
    """A value that travels packed, however much a worker has added to it since opening it."""

    def __init__(self, packed: bytes, code: str) -> None:
        self.packed, self.code = packed, code
        self._lock, self._value = Lock(), None

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return Parcel, (self.packed, self.code)

    def __sizeof__(self) -> int:
        return len(self.packed)

    def opened(self, drawings: Sequence["Parcel"] = ()) -> Any:
        class Unpacker(pickle.Unpickler):
            def persistent_load(self, index: int) -> Drawing:
                return drawings[index].opened()

        if self.code != code_digest():
            raise InputError(_OTHER_CODE)
        with self._lock:
            if self._value is None:
                self._value = Unpacker(io.BytesIO(zlib.decompress(self.packed))).load()
            return self._value


def pack(value: object, drawings: Sequence[Drawing] = ()) -> bytes:
    """Without what plans have derived, and without `drawings`, which variants share."""
    indices = {id(drawing): index for index, drawing in enumerate(drawings)}

    class Packer(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            return indices.get(id(part))

        def reducer_override(self, part: object) -> Any:
            if not isinstance(part, Plan):
                return NotImplemented
            return Plan, tuple(getattr(part, f.name) for f in dataclasses.fields(part) if f.init)

    Packer(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    return zlib.compress(buffer.getbuffer(), 1)


def run_batch(
    setup: Parcel, drawings: Sequence[Parcel], measure: Measure, numbers: Sequence[int]
) -> list[Any]:
    return perform(setup.opened(drawings), measure, numbers)


class Cluster:
    def __init__(self, client: distributed.Client, pool: ThreadPoolExecutor) -> None:
        self.client, self.pool = client, pool
        self._executor = client.get_executor(pure=False)
        self._drawings: dict[Drawing, distributed.Future] = {}
        self._lock = Lock()

    @property
    def slots(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def hand_over(self, setup: Setup) -> tuple[distributed.Future, list[distributed.Future]]:
        drawings = [sheet.drawing for sheet in setup.plan.sheets]
        with self._lock:
            for drawing in set(drawings) - set(self._drawings):
                self._drawings[drawing] = self._post(pack(drawing))
        return self._post(pack(setup, drawings)), [self._drawings[each] for each in drawings]

    def submit(self, handle: Any, measure: Measure, numbers: Sequence[int]) -> Future[list[Any]]:
        return self._executor.submit(run_batch, *handle, measure, tuple(numbers))

    def _post(self, packed: bytes) -> distributed.Future:
        # A task, where scattered data would be lost with the last worker that held it.
        return self.client.submit(Parcel, packed, code_digest(), pure=False)


@contextmanager
def connected(address: str, pool: ThreadPoolExecutor) -> Iterator[Cluster]:
    try:
        if not address.strip():
            raise ValueError("the address is empty")
        client = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"No dask scheduler answers at {address!r} ({error}). Start one with `dask scheduler` "
            "and give the address that it prints, or leave out --scheduler to run on this computer."
        ) from None
    # dask logs a traceback for every lost connection, where one message says it all.
    with (
        distributed.utils.silence_logging_cmgr(logging.CRITICAL),
        client,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Sending large graph")
        _check_workers(client, address)
        try:
            yield Cluster(client, pool)
        except (CancelledError, distributed.KilledWorker, distributed.comm.CommClosedError) as lost:
            raise _lost(address) from lost
        except Exception as error:
            if client.status == "running":
                raise
            raise _lost(address) from error


def _check_workers(client: distributed.Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=FIRST_WORKER_S)
    except TimeoutError:
        raise InputError(
            f"The scheduler at {address} has had no worker for {FIRST_WORKER_S} s. "
            f"Start one with `dask worker {address}`."
        ) from None
    for worker, code in client.run(code_digest, on_error="return").items():
        if code != code_digest() and not isinstance(code, OSError):
            raise InputError(f"{worker}: {_OTHER_CODE}")


def _lost(address: str) -> InputError:
    return InputError(
        f"The scheduler at {address} was lost, or its workers keep dying. Check the cluster and "
        "give the command again: a study goes on from the runs that it has stored."
    )
