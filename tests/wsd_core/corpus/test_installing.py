import gzip
import io
import shutil
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from wsd_core.corpus.datasets import installing, registry
from wsd_core.corpus.datasets.catalogue import DATASETS, Dataset
from wsd_core.corpus.datasets.installing import checksum, fetch, import_dataset
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.formats.senseval import FORMAT as SENSEVAL
from wsd_core.errors import WsdError


class Mirror(SimpleHTTPRequestHandler):
    """Fails once for each file named `*.busy` that it holds."""

    def do_GET(self):
        if busy := next(Path(self.directory).glob("*.busy"), None):
            busy.unlink()
            return self.send_error(503)
        return super().do_GET()


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("inner/key", content)
    return buffer.getvalue()


def files_under(folder):
    return {path.name for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def tiny(write, senseval, tmp_path, monkeypatch):
    """Registers a dataset whose public copies lie in tmp_path/mirror, and returns its files' contents."""
    contents = {
        "a.train": senseval({"año.n": {"1": "x", "2": "y"}}).encode("latin-1"),
        "a.test": senseval({"año.n": {"3": None}}).encode("latin-1"),
        "a.key": "año.n 3 y\n".encode("latin-1"),
    }
    packed = [("t.gz", "gunzip", gzip.compress), ("x+y/a b", "none", bytes), ("k.zip!inner/key", "unzip", zipped)]
    rows = [registry.Pinned._fields]
    for (name, content), (remote, transform, pack) in zip(contents.items(), packed, strict=True):
        copy = write(f"mirror/owner/repo/c0/{remote.partition('!')[0]}", pack(content)).read_bytes()
        rows.append((f"tiny/{name}", checksum(content), "owner/repo", "c0", remote, transform, checksum(copy)))
    monkeypatch.setattr(registry, "SOURCES", write("sources.tsv", "\n".join(map("\t".join, rows))))
    dataset = Dataset(
        "tiny", "Tiny", "its makers", "tiny", SENSEVAL, tuple(contents), (2, 1), "recall", "es", "latin-1"
    )
    monkeypatch.setitem(DATASETS, "tiny", dataset)
    monkeypatch.setenv("WSD_DATA", str(tmp_path / "data"))
    return contents


@pytest.fixture
def mirror(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(installing, "RETRIES", 0)
    server = HTTPServer(("127.0.0.1", 0), partial(Mirror, directory=tmp_path / "mirror"))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    monkeypatch.setenv("WSD_DATA_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield tmp_path / "mirror/owner/repo/c0"
    server.shutdown()
    server.server_close()


def test_fetch_installs_credits_and_does_not_repeat(tiny, mirror, caplog):
    caplog.set_level("INFO")
    assert registry.status("tiny:n") == "absent"
    [folder] = fetch(["tiny"])
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == tiny
    assert "its makers" in caplog.text
    shutil.rmtree(mirror)
    assert fetch(["tiny"]) == [folder]
    assert registry.status("tiny") == "installed"


@pytest.mark.parametrize(
    ("damage", "message"), [(lambda path: path.unlink(), "404"), (lambda path: path.write_text("x"), "checksum")]
)
def test_a_failed_download_leaves_nothing(mirror, tmp_path, damage, message):
    damage(mirror / "k.zip")
    with pytest.raises(WsdError, match=message):
        fetch(["tiny"])
    assert files_under(tmp_path / "data") == set()


def test_a_download_shows_its_progress_and_is_tried_again(tiny, mirror, write, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(installing, "RETRIES", 1)
    busy = write("mirror/once.busy", "")
    assert files_under(fetch(["tiny"])[0]) == set(tiny) and not busy.exists()
    assert "a.train:   0%" in capsys.readouterr().err


def test_import_replaces_neither_a_foreign_file_nor_its_input(tiny, write, tmp_path):
    for name, content in tiny.items():
        write(f"archive/{name}", content)
        write(f"data/tiny/{name}", content.decode("latin-1").encode("utf-16"))
    with pytest.raises(WsdError, match="part of the input"):
        import_dataset("tiny", tmp_path / "data", force=True)
    with pytest.raises(WsdError, match="--force"):
        import_dataset("tiny", tmp_path / "archive")
    assert files_under(tmp_path / "data") == set(tiny)
    assert (import_dataset("tiny", tmp_path / "archive", force=True) / "a.key").read_bytes() == tiny["a.key"]


def test_fetch_mends_a_damaged_copy_and_keeps_what_it_replaces(tiny, mirror):
    [folder] = fetch(["tiny"])
    (folder / "a.key").write_text("other 9 z\n")
    with pytest.raises(WsdError, match="have no tag"):
        load_corpus("tiny")
    (folder / "a.test").unlink()
    assert registry.status("tiny") == "partial"
    with pytest.raises(WsdError, match=r"a\.key: is not the published file.*--force"):
        fetch(["tiny"])
    assert files_under(folder) == {"a.key", "a.train"}
    fetch(["tiny"], force=True)
    assert len(load_corpus("tiny").instances) == 3
    assert [path.read_text() for path in folder.glob(".replaced-*")] == ["other 9 z\n"]


def test_import_finds_files_by_their_part_and_in_any_encoding(tiny, write, tmp_path):
    write("archive/train/lexical.xml", tiny["a.train"].decode("latin-1").encode("utf-16"))
    write("archive/test/lexical.xml.gz", gzip.compress(tiny["a.test"]))
    write("archive/answers/tiny/key", tiny["a.key"])
    write("archive/answers/other/key", "other 3 z\n")
    folder = import_dataset("tiny", tmp_path / "archive")
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == tiny


@pytest.mark.parametrize(("name", "message"), [("a.train", "has 2 training.*hold 1"), ("a.key", "nothing like a.key")])
def test_an_incomplete_import_leaves_nothing(tiny, write, senseval, tmp_path, name, message):
    for each, content in tiny.items():
        write(f"archive/{each}", content)
    (tmp_path / "archive" / name).unlink()
    if name == "a.train":
        write("archive/a.train", senseval({"año.n": {"1": "x"}}))
    with pytest.raises(WsdError, match=message):
        import_dataset("tiny", tmp_path / "archive")
    assert files_under(tmp_path / "data") == set()


def test_import_from_senseval2s_own_layout(real_data, write, wsd_command, tmp_path):
    folder = real_data("senseval2-english-ls/original").parent
    for place, name in {
        "corpora/english-lex-sample/train/eng-lex-sample.training.xml": "eng-lex-sample.training.xml",
        "corpora/english-lex-sample/train/eng-lex-sample.training.key": "eng-lex-sample.training.key",
        "corpora/english-lex-sample/test/eng-lex-samp.evaluation.xml": "original/eng-lex-samp.evaluation.xml",
        "answers+misc/tasks/english-lex-sample/key": "key.sorted",
    }.items():
        write(f"archive/{place}", (folder / name).read_bytes() + b"\n")
    write("archive/answers+misc/tasks/spanish-lex-sample/key", "otro otro.1 1\n")
    wsd_command("data", "import", "s2ls", "archive", env={"WSD_DATA": tmp_path / "data"})
    listed = wsd_command("data", "list", env={"WSD_DATA": tmp_path / "data"}).stdout
    assert [line.split()[1] for line in listed.splitlines()[2:4]] == ["installed", "absent"]


@pytest.mark.parametrize(
    "dataset", [dataset for dataset in DATASETS.values() if dataset.folder], ids=lambda row: row.name
)
def test_every_file_that_loading_needs_is_pinned(dataset, tmp_path):
    pinned = {tmp_path / source.path for source in registry.sources_of(dataset)}
    needed = set(registry.files_of(dataset, tmp_path / dataset.folder))
    assert needed and needed <= pinned
