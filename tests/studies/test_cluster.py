import os
import pickle
import socket

import distributed
import pytest

from ca_evac import InputError, load, run
from ca_evac.scenario.sketch import room
from ca_evac.store.fingerprint import code_digest
from ca_evac.studies import cluster
from ca_evac.studies.preparation import inspect, set_up
from ca_evac.studies.sweep import sweep
from ca_evac.studies.trials import figures

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}


@pytest.fixture(scope="module")
def processes():
    with distributed.LocalCluster(n_workers=2, **LOOPBACK) as local:
        yield local


@pytest.fixture
def small(draw):
    return draw(room(6, 5, 1)) | {"people": 20, "runs": 16}


def test_an_ensemble_is_the_same_and_its_plan_is_sent_once(processes, small, monkeypatch):
    packed, pack = [], cluster.pack
    monkeypatch.setattr(cluster, "pack", lambda *what: packed.append(what[0]) or pack(*what))
    far, near = run(scheduler=processes.scheduler_address, maps=True, **small), run(**small)
    assert [r.exit_time.tolist() for r in far.runs] == [r.exit_time.tolist() for r in near.runs]
    assert far.crowding.lost_s.tolist() == near.crowding.lost_s.tolist()
    assert [type(each).__name__ for each in packed] == ["Drawing", "Setup"]


def test_a_study_outlives_a_worker(processes, small):
    vary, killed = {"exits.E1.width": [1.2, 1.4, 1.6, 1.8], "speed": [1.0, 1.5]}, []

    def progress(done, _):
        if done >= 48 and not killed:
            killed.append(processes.workers[0].pid)
            os.kill(killed[0], 9)

    far = sweep(vary=vary, scheduler=processes.scheduler_address, progress=progress, **small)
    near = sweep(vary=vary, **small)
    assert killed
    assert [t.after.rows.tolist() for t in far.trials] == [
        t.after.rows.tolist() for t in near.trials
    ]


def test_workers_with_other_code_are_refused(processes, small):
    with pytest.raises(InputError, match="another version"):
        cluster.Parcel(cluster.pack(1), "other code").opened()


def test_a_parcel_does_not_grow_with_use(small):
    setup = set_up(inspect(load(**small)))
    parcel = cluster.Parcel(cluster.pack(setup), code_digest())
    size = len(pickle.dumps(parcel))
    assert setup.plan._derived and not parcel.opened().plan._derived
    assert cluster.run_batch(parcel, [], figures, [3]) == [figures(setup, 3)]
    assert len(pickle.dumps(parcel)) == size


def test_a_scheduler_that_does_not_answer(small, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_S", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No dask scheduler answers"):
            run(scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}", **small)


def test_a_scheduler_without_workers(small, monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_S", 0.2)
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty,
        pytest.raises(InputError, match="no worker"),
    ):
        run(scheduler=empty.scheduler_address, **small)
