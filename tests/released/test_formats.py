"""Folders as released versions wrote them, from the bundled sample. They must open for ever: never regenerate them."""

import shutil
from pathlib import Path

import pytest

import wsd

HERE = Path(__file__).parent


def test_a_run_of_format_1(tmp_path):
    folder = shutil.copytree(HERE / "run-1", tmp_path / "run")
    run = wsd.open_run(folder)
    assert [len(table) for table in (run.trials, run.words, run.selection, run.test_words)] == [2, 6, 4, 12]
    tuned = run.selection.set_index("role").test_score["tuned"]
    assert run.predictions.query("role == 'tuned'").correct.mean() == tuned
    assert wsd.evaluate("sample-test", from_run=folder).setting["p5"] == 2
    assert wsd.compare([folder, f"{folder}:mfs"]).pairs.difference.abs().item() > 0.2
    assert wsd.report(folder).is_file()

    wsd.sweep({"tune": "sample-tune", "grid": {"p1": 3}}, out=folder, workers=0)
    (archived,) = (tmp_path / "archive").iterdir()
    assert wsd.open_run(archived).info == run.info


def test_senses_of_format_1(tmp_path):
    text = tmp_path / "new.txt"
    text.write_text("The crane left its nest and chicks in the marsh.\n\nThe crane lifted a steel load at the site.\n")
    assert wsd.tag(HERE / "senses-1", text).sense.tolist() == ["bird", "load"]


def test_a_run_of_format_1_has_the_present_columns():
    old, new = (wsd.open_run(HERE / name) for name in ("run-1", "run-2"))
    assert list(old.predictions.columns.sort_values()) == list(new.predictions.columns.sort_values())
    assert set(old.selection.corpus) == set(old.test_words.corpus) == {"sample-test"}
    assert old.seeds.empty and old.setting(1) == old.tuned_setting


def test_a_run_of_format_2(tmp_path):
    folder = shutil.copytree(HERE / "run-2", tmp_path / "run")
    run = wsd.open_run(folder)
    tables = (run.trials, run.words, run.selection, run.test_words, run.predictions, run.seeds)
    assert [len(table) for table in tables] == [2, 6, 12, 36, 792, 16]
    tuned = run.selection.query("role == 'tuned' and corpus == 'sample-test'").test_score.item()
    assert run.seeds.query("role == 'tuned' and corpus == 'sample-test'").score.mean() == pytest.approx(tuned)
    assert wsd.evaluate("sample-test", from_run=folder).seeds == (0, 1)
    assert wsd.report(folder).is_file()
