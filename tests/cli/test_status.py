from contextlib import contextmanager

import pytest

from ca_evac.cli import status


@pytest.mark.parametrize(("place", "told"), [("new", "once"), ("file/new", "on every start")])
def test_compiling_says_whether_it_will_happen_again(tmp_path, monkeypatch, capsys, place, told):
    @contextmanager
    def compiles_twice(notify):
        notify()
        notify()
        yield

    (tmp_path / "file").touch()
    monkeypatch.setenv("CA_EVAC_CACHE", str(tmp_path / place))
    monkeypatch.setattr(status, "on_compiling", compiles_twice)
    with status.working() as show:
        show(1, 2)
    assert capsys.readouterr().err.count(f"This happens {told}") == 1
