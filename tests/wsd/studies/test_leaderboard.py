import json
from dataclasses import replace

import pandas as pd
import pytest

from sweep.evaluation import evaluate
from sweep.run import sweep
from sweep.spec.experiment import load_experiment
from sweep.store.folder import open_run
from wsd.studies.standings import build
from wsd.studies.standings.build import leaderboard
from wsd.studies.standings.entrants import ENTRANTS, MAPPING, TRACKS, Entrant, Track
from wsd.studies.standings.render import render
from wsd_core.errors import WsdError
from wsd_core.stages import Stage
from wsd_core.systems import BUILT_IN
from wsd_core.systems.baselines import MFS

SAMPLE = {"tune": "sample-tune", "test": "sample-test"}


def test_every_built_in_system_enters_with_valid_experiments():
    systems = set()
    for entrant in ENTRANTS:
        for track in filter(entrant.enters, TRACKS):
            system = load_experiment(entrant.experiment_on(track), tune=track.tune).system
            assert (system.induces or system is MFS) == (entrant.sees == MAPPING)
            assert ("transformers" in system.libraries) == entrant.pretrained
            systems.add(system.name)
    assert systems == set(BUILT_IN)


def test_a_row_is_the_tuned_setting_of_a_run_that_is_then_reused(tmp_path):
    run = sweep("louvain", **SAMPLE, out=tmp_path / "louvain-other", workers=0)
    board = leaderboard(["louvain", "mfs"], **SAMPLE, out=tmp_path, workers=0).set_index("system")
    assert board.index.tolist() == ["mfs", "louvain"]
    selection = run.selection.set_index("role")
    tuned = selection.loc["tuned", ["tune_score", "test_score", "test_low", "test_high", "hubs"]]
    assert board.loc["louvain", ["tune_score", "score", "low", "high", "senses"]].tolist() == tuned.tolist()
    assert board.score["mfs"] == selection.test_score["mfs"]
    assert open_run(run.folder).info == run.info
    assert not (tmp_path / "archive").exists()


def test_clusters_are_scored_by_the_geometric_mean(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "TRACKS", (Track("clusters", *SAMPLE.values(), "", by_clusters=True),))
    (row,) = leaderboard(["louvain", "linear"], out=tmp_path, workers=0).itertuples()
    run = open_run(tmp_path / "louvain")
    scores = evaluate("sample-test", from_run=run.folder).scores
    assert (row.system, row.sees, run.info["experiment"]["objective"]) == ("louvain", "no tags", "ari")
    assert (row.paired_f, row.v_measure) == pytest.approx((scores["paired_f"], scores["v_measure"]))
    assert row.low < row.score == pytest.approx((row.paired_f * row.v_measure) ** 0.5)
    assert row.score < row.high


def test_a_missing_extra_and_a_failure_cost_only_their_own_rows(tmp_path, monkeypatch):
    broken = replace(MFS, stages=[Stage("answers", lambda training: 1 / 0, ["training"])])
    entrants = [entrant for entrant in ENTRANTS if entrant.name in ("contextual", "mfs")]
    monkeypatch.setattr(build, "ENTRANTS", [Entrant("broken", MAPPING, experiment={"system": broken}), *entrants[::-1]])
    monkeypatch.setattr("wsd_core.contextual.source.find_spec", lambda name: None)
    board = leaderboard(**SAMPLE, out=tmp_path, workers=0)
    assert board.status.tolist() == ["failed", "not run", "run"]
    assert board.score.isna().tolist() == [True, True, False]
    text = render(board)
    assert "not run (2)" in text
    assert "2. The contextual systems need torch" in text
    assert "division by zero" in text


def test_without_data_it_says_why_and_shows_the_published_figures(tmp_path, wsd_command):
    text = wsd_command("leaderboard", "--workers", 0, "--reference", env={"WSD_DATA": tmp_path / "none"}).stdout
    assert "1. s2ls is not installed" in text
    assert "Amrami and Goldberg (2019)" in text
    board = pd.read_csv(tmp_path / "results/reference/leaderboard.csv")
    assert set(board.status) == {"not run", "published"}
    published = board.query("status == 'published'")
    assert set(published.track) == {track.name for track in TRACKS}
    assert published.note.notna().all()
    assert "| S3LS nouns" in (tmp_path / "results/reference/leaderboard.md").read_text("utf-8")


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
        ({"tune": "sample-tune"}, "needs both"),
        ({"tune": "sample-tune", "test": "nowhere"}, "nowhere"),
    ],
)
def test_mistakes_are_refused(tmp_path, arguments, message):
    with pytest.raises(WsdError, match=message):
        leaderboard(**arguments, out=tmp_path, workers=0)
