"""Revisions and refusals, against a stand-in for the hub on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from wsd_core.contextual.source import find_source
from wsd_core.errors import WsdError

for library in ("torch", "transformers"):
    pytest.importorskip(library, reason='needs pip install ".[contextual]"')

from huggingface_hub import constants  # noqa: E402

OLD, NEW = "a" * 40, "b" * 40


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        name, _, revision = self.path.removeprefix("/some/").removesuffix("/config.json").partition("/resolve/")
        commit = {"main": NEW, "v1": OLD, OLD: OLD}.get(revision)
        errors = {"gated": (403, "GatedRepo"), "missing": (404, "RepoNotFound")}
        status, code = errors.get(name, (200, "") if commit else (404, "RevisionNotFound"))
        self.send_response(status)
        for header in {"X-Error-Code": code, "X-Repo-Commit": commit, "ETag": commit, "Content-Length": 2}.items():
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"{}")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        server.asked, address = [], f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def test_a_revision_is_honoured_and_then_needs_no_network(hub):
    revisions = {"": NEW, "@v1": OLD, f"@{OLD}": OLD}
    assert {end: find_source(f"some/model{end}", "cpu").revision for end in revisions} == revisions
    hub.asked.clear()
    source = find_source("some/model@v1", "cpu")
    assert find_source(source.pinned, "cpu") == source == ("some/model", OLD, "cpu")
    assert not hub.asked


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("some/gated", "some/gated is gated. Accept its terms"),
        ("some/model@v9", "has no such revision"),
        ("some/missing", "Cannot load the model some/missing"),
        ("./no/such/folder", "no folder ./no/such/folder"),
    ],
)
def test_a_model_that_cannot_be_had_is_refused_with_the_cause(hub, name, message):
    with pytest.raises(WsdError, match=message):
        find_source(name, "cpu")
