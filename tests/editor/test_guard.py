import http.client
import socket
from urllib.parse import urlsplit

import pytest

from ca_evac.editor import guard
from ca_evac.editor.server import serving
from ca_evac.editor.session import Session
from ca_evac.errors import InputError


def test_nothing_is_served_without_the_token(editor):
    root = editor.address.partition("?")[0]
    for path in ("", "?token=wrong", "?token=é", "api/state", "page/main.js", "wrong/api/state"):
        assert editor.http.get(root + path).status_code == 403
    assert (
        "default-src 'self'" in editor.http.get(editor.address).headers["content-security-policy"]
    )


def test_another_host_or_origin_is_refused_even_with_the_token(editor):
    origins = ("http://plans.test", "null", "http://127.0.0.1:1")
    for headers in ({"Host": "plans.test"}, *({"Origin": origin} for origin in origins)):
        assert (
            editor.http.post("example", json={"name": "room"}, headers=headers).status_code == 403
        )
    assert editor.session.document is None


def test_uploads_are_limited(editor, small, monkeypatch):
    picture = small["source"].read_bytes()
    assert editor.http.put("picture?name=a.png", content=iter([picture])).status_code == 411
    monkeypatch.setattr(guard, "MOST_UPLOAD_BYTES", len(picture) - 1)
    assert editor.http.put("picture?name=a.png", content=picture).status_code == 413
    assert editor.session.document is None


def test_an_uploads_name_chooses_no_folder(editor, small, tmp_path):
    name = str(tmp_path / "here" / ".." / "placed.png")
    editor.http.put("picture", params={"name": name}, content=small["source"].read_bytes())
    assert editor.scenario.picture.name == "placed.png"
    assert not list(tmp_path.rglob("placed.png"))


def test_the_page_cannot_name_a_file_to_read(editor, small):
    editor.open(**small)
    assert editor.post("setting", key="picture", value="other.png").status_code == 400
    assert editor.post("example", name=str(small["source"])).status_code == 400
    address = urlsplit(editor.address)
    connection = http.client.HTTPConnection(address.netloc)  # httpx would tidy the path
    connection.request("GET", f"/{address.query.removeprefix('token=')}/page/../guard.py")
    assert connection.getresponse().status == 404
    connection.close()


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        serving(Session(), taken.getsockname()[1]).__enter__()
