"""No output replaces an input or a file that is not ours, and archiving moves only our own."""

import errno
import fcntl
import os
from pathlib import Path

import pytest

import wsd
from sweep.store.folder import holding
from wsd_core.errors import WsdError


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("name", ["gold.key", "gold.xml", "./link", "hard", "sub/../gold.key", "stop.txt"])
def test_answers_never_replace_an_input(name, force):
    wsd.export_corpus("sample-test", "gold.xml")
    Path("sub").mkdir()
    Path("stop.txt").write_text("water")
    Path("link").symlink_to("gold.key")
    Path("hard").hardlink_to("gold.xml")
    before = Path(name).read_bytes()
    result = wsd.evaluate("gold.xml", stopwords="stop.txt")
    for write in (result.write_answers, result.write_clusters):
        with pytest.raises(WsdError, match="part of the input"):
            write(name, force=force)
    assert Path(name).read_bytes() == before


def test_answers_replace_only_our_own_unedited_file_unless_forced():
    first, second = (wsd.evaluate("sample-test", system) for system in ("mfs", "knn"))
    first.write_answers("out.txt")
    second.write_answers("out.txt")
    Path("out.txt").write_text(edited := Path("out.txt").read_text() + "!! checked\n")
    with pytest.raises(WsdError, match="--force"):
        first.write_answers("out.txt")
    assert Path("out.txt").read_text() == edited
    first.write_answers("out.txt", force=True)
    assert "checked" not in Path("out.txt").read_text()


def test_a_system_that_only_clusters_writes_clusters_and_no_empty_answers(wsd_command):
    wsd.export_corpus(wsd.corpus_frame("sample-test").assign(split="test"), "gold.xml")
    done = wsd_command(
        "evaluate", "gold.xml", "--system", "senses", "--clusters", "c.txt", "--answers", "a.txt", fails=True
    )
    assert "--clusters writes its clusters" in done.stderr and not Path("a.txt").exists()
    assert "one-cluster" in done.stdout and "random" in done.stdout
    assert wsd.score_clusters("c.txt", "gold.key")["b_cubed"] == pytest.approx(
        wsd.evaluate("gold.xml", "senses").scores["b_cubed"]
    )


def test_archiving_takes_our_files_and_the_report_and_leaves_the_users(experiment):
    folder = wsd.sweep(experiment, workers=0, out="run").folder
    theirs = {"notes.txt", ".git/HEAD", "figures/mine.png", "input.csv"}
    for name in (*theirs - {"input.csv"}, "report.html", "figures/hubs.png"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(name)
    wsd.export_corpus("sample-test", folder / "input.csv")
    ours = {path.name for path in folder.glob("*") if path.is_file()} - theirs - {"report.html"}
    wsd.sweep(experiment, tune=folder / "input.csv", test=[], workers=0, out="run")

    def files(root):
        return {str(path.relative_to(root)) for path in root.rglob("*") if path.is_file()}

    (archived,) = Path("archive").iterdir()
    assert files(archived) == ours | {"report.html", "figures/hubs.png"}
    assert files(folder) == ours | theirs


def test_a_corpus_that_is_named_like_a_table_is_not_replaced(experiment):
    folder = wsd.sweep(experiment, workers=0).folder
    wsd.export_corpus("sample-tune", folder / "words.parquet", force=True)
    with pytest.raises(WsdError, match="part of the input"):
        wsd.sweep(experiment, tune=folder / "words.parquet", workers=0)
    assert len(wsd.load_corpus(folder / "words.parquet").instances) == 198


def test_a_truncated_table_is_named_and_then_rebuilt(experiment):
    run = wsd.sweep(experiment, workers=0)
    before = run.trials
    os.truncate(run.folder / "trials.parquet", 300)
    with pytest.raises(WsdError, match=r"trials\.parquet is missing or damaged"):
        wsd.open_run(run.folder).read("trials")
    again = wsd.sweep(experiment, workers=0)
    assert again.info["computed"] == 0 and again.trials.equals(before)


def test_a_damaged_checkpoint_is_named(experiment):
    (wsd.sweep(experiment, workers=0).folder / "checkpoint.sqlite").write_text("not a database, " * 20)
    with pytest.raises(WsdError, match=r"damaged\. Use --fresh"):
        wsd.sweep(experiment, workers=0)
    assert wsd.sweep(experiment, workers=0, fresh=True).info["computed"] == 96


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_disk_without_locks_still_keeps_two_runs_apart(monkeypatch, number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", refuse)
    with holding(Path("run"), []), pytest.raises(WsdError, match="in use"), holding(Path("run"), []):
        pass
    with holding(Path("run"), []):
        assert Path("run").is_dir()


def test_clusters_never_replace_a_file_that_the_system_read():
    Path("size.txt").write_text("3")
    result = wsd.evaluate("sample-test", lambda contexts: [n % int(Path("size.txt").read_text()) for n in range(66)])
    with pytest.raises(WsdError, match="part of the input"):
        result.write_clusters("size.txt", force=True)
