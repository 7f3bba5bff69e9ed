import pytest

from ca_evac.store import journal


@pytest.fixture(autouse=True)
def journals(tmp_path, monkeypatch):
    """The folder in which this test's studies store their runs."""
    monkeypatch.setattr(journal, "folder", lambda: tmp_path / "journals")
    return tmp_path / "journals"
