import json
from dataclasses import replace

import pandas as pd
import pytest

from sweep.evaluation import evaluate
from sweep.run import sweep
from sweep.spec.experiment import load_experiment
from sweep.store.folder import open_run
from wsd.studies.standings import benchmarks
from wsd.studies.standings.benchmarks import BENCHMARKS, MAPPING, NO_TAGS, TAGGERS, Entrant
from wsd.studies.standings.build import leaderboard
from wsd.studies.standings.render import render, write_reference
from wsd_core.errors import WsdError
from wsd_core.stages import Stage
from wsd_core.systems import BUILT_IN
from wsd_core.systems.baselines import MFS

SAMPLE = {"tune": "sample-tune", "test": "sample-test"}


def test_every_built_in_system_enters_with_valid_experiments():
    systems = set()
    for track in BENCHMARKS:
        for entrant in track.entrants:
            system = load_experiment(entrant.experiment, tune=track.tune).system
            assert (system.induces or system is MFS) == (entrant.sees in (MAPPING, NO_TAGS))
            assert ("transformers" in system.libraries) == entrant.pretrained
            systems.add(system.name)
    # few-shot is for a handful of examples, and no benchmark here has so few.
    assert systems == set(BUILT_IN) - {"few-shot"}


def test_a_row_is_the_tuned_setting_of_a_run_that_is_then_reused(tmp_path):
    run = sweep("louvain", **SAMPLE, out=tmp_path / "louvain-other", workers=0)
    board = leaderboard(["louvain", "mfs"], **SAMPLE, out=tmp_path, workers=0).set_index("system")
    assert board.index.tolist() == ["mfs", "louvain"]
    selection = run.selection.set_index("role")
    tuned = selection.loc["tuned", ["tune_score", "test_score", "test_low", "test_high", "hubs"]]
    assert board.loc["louvain", ["tune_score", "score", "low", "high", "senses"]].tolist() == pytest.approx(
        tuned.tolist()
    )
    assert board.score["mfs"] == selection.test_score["mfs"]
    assert open_run(run.folder).info == run.info
    assert not (tmp_path / "archive").exists()


def test_inducers_stand_beside_the_trivial_clusterings(tmp_path):
    board = leaderboard(["louvain"], **SAMPLE, measure="geometric_2010", out=tmp_path, workers=0)
    assert (board.system.tolist(), set(board.sees)) == (["one-cluster", "random", "louvain"], {"no tags"})
    one, chance, row = board.itertuples()
    scores = evaluate("sample-test", "louvain").scores
    assert (row.paired_f, row.v_measure) == pytest.approx((scores["paired_f"], scores["v_measure"]))
    assert row.low < row.score == pytest.approx((row.paired_f * row.v_measure) ** 0.5)
    assert one.score == 0 < chance.score
    assert row.gain_low < row.gain == pytest.approx(row.score - chance.score)
    assert "geometric mean (2010), in %" in render(board)
    assert all(line.startswith("%") for line in render(board, "latex").splitlines() if "No tag" in line)


def test_a_missing_system_and_a_failure_cost_only_their_own_rows(tmp_path, monkeypatch):
    broken = replace(MFS, stages=[Stage("answers", lambda training: 1 / 0, ["training"])])
    entrants = (TAGGERS[0], Entrant("broken", MAPPING, {"system": broken}), Entrant("absent", MAPPING, "no-such-grid"))
    monkeypatch.setattr(benchmarks, "TAGGERS", entrants)
    board = leaderboard(**SAMPLE, out=tmp_path, workers=0)
    assert board.status.tolist() == ["run", "failed", "not run"]
    assert board.score.isna().tolist() == [False, True, True]
    text = render(board)
    assert "not run (2)" in text
    assert "no-such-grid" in text
    assert "division by zero" in text


def test_without_data_it_says_why_and_shows_the_published_figures(tmp_path, wsd_command):
    text = wsd_command("leaderboard", "--workers", 0, "--reference", env={"WSD_DATA": tmp_path / "none"}).stdout
    assert "1. semeval2010 is not installed" in text
    assert "Amrami and Goldberg (2019)" in text
    board = pd.read_csv(tmp_path / "results/reference/leaderboard.csv")
    assert set(board.status) == {"not run", "published"}
    published = board.query("status == 'published'")
    assert set(published.track) == {track.title for track in BENCHMARKS} - {"SemCor-WSI"}
    assert published.note.notna().all()
    assert "## S3LS nouns" in (tmp_path / "results/reference/leaderboard.md").read_text("utf-8")


def test_a_subset_of_the_benchmarks(tmp_path, monkeypatch):
    monkeypatch.setenv("WSD_DATA", str(tmp_path / "none"))
    board = leaderboard(["linear"], benchmarks=["s3ls:n", "semeval2013"], out=tmp_path, workers=0)
    assert board.query("status != 'published'")[["track", "system"]].values.tolist() == [
        ["S3LS nouns", "mfs"],
        ["S3LS nouns", "linear"],
    ]


def test_the_reference_replaces_only_what_we_wrote(tmp_path):
    board = leaderboard(["mfs"], **SAMPLE, out=tmp_path, workers=0)
    write_reference(board, tmp_path)
    write_reference(board.assign(score=0.123), tmp_path)
    assert "12.3" in (tmp_path / "leaderboard.md").read_text("utf-8")
    (tmp_path / "leaderboard.md").write_text("my notes")
    with pytest.raises(WsdError, match="--force"):
        write_reference(board, tmp_path)
    assert (tmp_path / "leaderboard.md").read_text() == "my notes"


def test_the_command_prints_json_with_fractions(wsd_command):
    corpora = "--tune", "sample-tune", "--test", "sample-test"
    (row,) = json.loads(wsd_command("leaderboard", "--only", "mfs", *corpora, "--workers", 0, "--json").stdout)["rows"]
    assert row["score"] == pytest.approx(evaluate("sample-test", "mfs").scores["recall"])
    assert row["senses"] is None


def test_a_part_never_replaces_the_reference_table(tmp_path, wsd_command):
    done = wsd_command("leaderboard", "--only", "mfs", "--workers", 0, "--reference", fails=True)
    assert "Leave out --only" in done.stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"only": ["luvain"]}, "Did you mean louvain"),
        ({"benchmarks": ["semeval2001"]}, "Did you mean semeval201"),
        ({"tune": "sample-tune"}, "needs both"),
        ({"tune": "sample-tune", "test": "nowhere"}, "nowhere"),
    ],
)
def test_mistakes_are_refused(tmp_path, arguments, message):
    with pytest.raises(WsdError, match=message):
        leaderboard(**arguments, out=tmp_path, workers=0)
