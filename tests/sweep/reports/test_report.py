import random
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cosine

import sweep.reports
from sweep.reports import figures
from sweep.reports.comparison import compare
from sweep.reports.report import report
from sweep.reports.run_tables import differences_table, words_table
from sweep.reports.trials import Trials
from sweep.store.folder import FIGURES
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError
from wsd_core.stages import Parameter, Stage, System
from wsd_core.systems.baselines import most_frequent_sense

MARKUP = "<script>alert(1)</script>$\\x$"


def fussy(training, *, mood):
    if mood == "bad":
        raise ValueError(MARKUP)
    return most_frequent_sense(training)


FUSSY = System("fussy", [Stage("answers", fussy, ["training"], {"mood": Parameter("mood", "bad")})])


def peeking(contexts, noise=0.5, shape=None, k=2, seed=0):
    """The corpora below spell out each sense, so `noise` decides the score."""
    draw = random.Random(f"{seed} {contexts[0].text}")
    return [draw.randrange(3) if draw.random() < noise else int(context.text.split()[0]) for context in contexts]


def spelt_out(folder, name, n_words):
    rows = [
        {"word": f"{name}{letter}", "sense": f"s{n % 3}", "text": f"{n % 3} {name}{letter} number{n}"}
        for letter in "abcdefghijklmnopqrstuvwxyz"[:n_words]
        for n in range(45)
    ]
    pd.DataFrame(rows).to_csv(folder / f"{name}.csv", index=False)
    return str(folder / f"{name}.csv")


@pytest.fixture(scope="module")
def raced_run(make_run, tmp_path_factory):
    """With seeds, two test corpora, several grids, odd values, and a measure of clusters."""
    folder = tmp_path_factory.mktemp("corpora")
    tune, *tests = (spelt_out(folder, name, size) for name, size in (("tune", 24), ("near", 6), ("far", 5)))
    grids = [{"noise": [0.1, 0.12, 0.6, 0.9], "shape": [None, (1, 2), "round"]}, {"noise": [0.8, 0.95], "k": [3, 4]}]
    entries = {"grid": grids, "race": True, "seeds": [1, 2, 3], "objective": "v_measure"}
    return make_run("raced", system=peeking, tune=tune, test=tests, **entries)


@pytest.fixture(scope="module")
def plain_run(make_run):
    return make_run("mfs", system="mfs", test=None)


def table_in(place):
    header, *rows = ([cell.strip() for cell in row.split("\t")] for row in place.locator("tr").all_inner_texts())
    return pd.DataFrame(rows, columns=header).set_index(header[0])


def assert_percentages(shown, fractions):
    numbers = shown.replace("", "nan").to_numpy(dtype=float)
    assert numbers == pytest.approx(100 * np.asarray(fractions, dtype=float), abs=0.0501, nan_ok=True)


def figure_names(folder):
    return {path.stem for path in folder.glob("figures/*")}


@pytest.mark.parametrize("name", ["grid_run", "raced_run"])
def test_the_pages_numbers_are_the_tables(request, name, tmp_path, browser_page):
    run, page = request.getfixturevalue(name), browser_page
    page.goto(report(run, tmp_path / "sent.html").as_uri())
    assert [path.name for path in tmp_path.iterdir()] == ["sent.html"]
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.locator("h2").all_inner_texts()[:3] == ["What was run", "Did tuning help?", "What mattered?"]
    assert f"{len(run.trials)} settings" in page.inner_text("#summary")
    corpora = table_in(page.locator("#corpora"))
    tuning = run.words.query("trial == 0")
    assert corpora.iloc[0][["words", "test instances"]].tolist() == [f"{len(tuning)}", f"{tuning.total.sum():,}"]

    for place, (corpus, rows) in enumerate(run.selection.groupby("corpus", sort=False)):
        outcome, scores = page.locator(".outcome").nth(place), rows.set_index("role").test_score
        assert outcome.locator(".headline strong").inner_text() == f"{100 * scores['tuned']:.1f}"
        selection = table_in(outcome.locator(".selection"))
        shown = {"tuning score": "tune_score", "test score": "test_score", "95% low": "test_low"}
        shown |= {"test sd": "test_sd"} if name == "raced_run" else {}
        assert_percentages(selection[list(shown)], rows[list(shown.values())])

        differences = table_in(outcome.locator(".differences"))
        assert {"default", "mfs"} <= set(differences.index) == set(scores.index) - {"tuned", "finalist"}
        assert_percentages(differences["difference"], scores["tuned"] - scores[differences.index])

        words = run.test_words.query("corpus == @corpus and role == 'tuned'")
        by_word = words.v_measure if name == "raced_run" else words.correct / words.total
        assert_percentages(table_in(outcome.locator(".words"))["tuned"][words.word], by_word)
        assert corpora.loc[corpus, "test instances"] == f"{words.total.sum():,}"
    assert place == len(run.info["data"]["test"]) - 1

    shares = table_in(page.locator("#shares"))["share"].str.rstrip("%")
    if name == "grid_run":
        scores = run.trials.score
        means = [scores.groupby(run.trials[parameter]).transform("mean") for parameter in shares.index[:-1]]
        assert_percentages(shares[:-1], [mean.var() / scores.var() for mean in means])
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 500)")
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_paired_test_is_that_of_compare(grid_run):
    ours = differences_table(grid_run).frame.set_index("against")
    theirs = compare([grid_run, f"{grid_run.folder}:default"]).pairs.iloc[0]
    columns = ["difference", "low", "high", "p"]
    assert ours.loc["default", columns].tolist() == pytest.approx(theirs[columns].tolist())


def test_a_race_compares_settings_on_the_words_that_they_share(raced_run, tmp_path):
    trials, words = Trials(raced_run), raced_run.words.dropna(subset="v_measure")
    assert 0 < trials.n_dropped == raced_run.trials.dropped.sum() and not trials.frame.dropped.any()
    shared = words[words.groupby("word").trial.transform("size") == len(raced_run.trials)]
    assert trials.comparable(trials.objective) == pytest.approx(shared.groupby("trial").v_measure.mean().to_numpy())
    assert trials.shares(trials.objective)["noise"] > 0.95
    assert set(trials.effect("shape").label) == {"None", "(1, 2)", "round"}

    page = report(raced_run, tmp_path).read_text(encoding="utf-8")
    assert (
        f"A race dropped {trials.n_dropped} of the settings" in page
        and "<b>better</b> than the baseline random" in page
    )
    assert {"race", "seeds"} < figure_names(tmp_path) <= set(FIGURES)


def test_the_seeds_figure_shows_each_seeds_score(raced_run):
    trials, seeds = Trials(raced_run), raced_run.seeds
    tuning, _, far = figures.seeds_figure(raced_run, trials).axes
    on_tuning = seeds[(seeds.phase == "tune") & (seeds.trial == trials.tuned_trial)]
    on_test = seeds[(seeds.role == "tuned") & seeds.corpus.str.contains("far")]
    for axes, rows in ((tuning, on_tuning), (far, on_test)):
        assert len(rows) == 3 and np.asarray(axes.lines[2].get_xdata()) == pytest.approx(100 * rows.score.to_numpy())


def test_a_users_measure_a_conditional_parameter_and_cross_validation(make_run, tmp_path):
    corpus, objective = spelt_out(tmp_path, "both", 6), "sklearn.metrics:adjusted_mutual_info_score"
    space = {"noise": {"low": 0.0, "high": 1.0}, "shape": ["flat", "round"]}
    space["k"] = {"low": 2, "high": 4, "when": {"shape": "round"}}
    run = make_run("own", system=peeking, tune=corpus, test=corpus, search=space, trials=40, objective=objective)
    trials = Trials(run)
    assert trials.effect("k").label.iloc[-1] == "not drawn"
    assert all(re.fullmatch(r"[\d.e-]+–[\d.]+", label) for label in trials.effect("noise").label)
    frame = words_table(run).frame
    assert frame.tuned[:-1].mean() == pytest.approx(frame.tuned.iloc[-1])
    page = report(run).read_text(encoding="utf-8")
    assert "cross-validated" in page and "held out" not in page and "reached its best score after" in page


def test_a_run_of_the_first_release(tmp_path, wsd_command):
    shutil.copytree(Path(__file__).parents[2] / "released/run-1", tmp_path / "old")
    assert wsd_command("report", "old", "--out", "out").stdout.strip() == "out/report.html"
    tuned = pd.read_parquet(tmp_path / "old/selection.parquet").query("role == 'tuned'").test_score.item()
    assert f"<strong>{100 * tuned:.1f}</strong>" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    for kind, start in (("pdf", b"%PDF"), ("png", b"\x89PNG")):
        assert (tmp_path / f"out/figures/tuning-against-test.{kind}").read_bytes().startswith(start)


def test_a_users_system_with_failures_and_markup_and_then_another_run_in_its_place(make_run, plain_run, tmp_path):
    run = make_run("fussy", system=FUSSY, test=None, grid={"mood": ["bad", "good", MARKUP]})
    page = report(run, tmp_path).read_text(encoding="utf-8")
    assert "<script>" not in page
    for part in ("&lt;script&gt;", "1 of the settings failed", "no test corpus"):
        assert part in page
    assert figure_names(tmp_path) == {"similarity", "parameters"}

    (tmp_path / "figures/seeds.png").write_text("the user's own")
    assert "No parameter was varied" in report(plain_run, tmp_path).read_text(encoding="utf-8")
    assert figure_names(tmp_path) == {"seeds"}

    (tmp_path / "figures/similarity.pdf").write_text("the user's own")
    with pytest.raises(WsdError, match=r"similarity\.pdf exists.*--force"):
        report(run, tmp_path)
    assert (
        figure_names(tmp_path) == {"seeds", "similarity"} and "No parameter" in (tmp_path / "report.html").read_text()
    )


def test_no_input_is_replaced_and_another_file_only_by_force(plain_run, tmp_path):
    (tmp_path / "mine.html").write_text("mine")
    with pytest.raises(WsdError, match="--force"):
        report(plain_run, tmp_path / "mine.html")
    assert (tmp_path / "mine.html").read_text() == "mine"
    assert "What was run" in report(plain_run, tmp_path / "mine.html", force=True).read_text(encoding="utf-8")
    (tmp_path / "link.html").symlink_to(plain_run.folder / "run.json")
    for out, cause in ((tmp_path / "link.html", "input"), (plain_run.folder / "trials.parquet", "is a file")):
        with pytest.raises(WsdError, match=cause):
            report(plain_run, out, force=True)


def test_nothing_but_failures(make_run):
    with pytest.raises(WsdError, match="all of its settings failed"):
        report(make_run("hopeless", system=FUSSY))


def test_without_matplotlib_the_message_names_the_extra(plain_run, monkeypatch):
    monkeypatch.delattr(sweep.reports, "figures")
    monkeypatch.delitem(sys.modules, "sweep.reports.figures")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(WsdError, match=r"needs matplotlib.*make reports"):
        report(plain_run)


@pytest.mark.parametrize("entries", [{}, {"test": None}])
def test_the_words_add_up_to_the_score(make_run, entries):
    frame = words_table(make_run("words", grid={"p1": [1, 5], "p5": [1, 6]}, **entries)).frame
    words, overall = frame[:-1], frame.iloc[-1]
    roles = ["default", "tuned", *([] if "test" in entries else ["mfs", "selected"])]
    assert overall.test == sum(one.split == "test" for one in load_corpus("sample-test").instances)
    for role in roles:
        assert np.average(words[role], weights=words.test) == pytest.approx(overall[role])


def test_similarity_is_the_cosine_of_the_papers_parameters(grid_run):
    names = [f"p{n}" for n in range(1, 8)]
    best = [grid_run.tuned_setting[name] for name in names]
    expected = [1 - cosine(setting, best) for setting in grid_run.trials[names].to_numpy()]
    assert Trials(grid_run).similarity == pytest.approx(expected)


def test_a_parameters_effect(grid_run):
    effect, scores = Trials(grid_run).effect("p5"), grid_run.trials.groupby("p5").score
    assert effect.label.tolist() == ["1", "3", "6"]
    assert effect.middle.tolist() == pytest.approx((100 * scores.median()).tolist())
    assert effect.best.tolist() == pytest.approx((100 * scores.max()).tolist())
    assert effect.label[effect.tuned.notna()].tolist() == [str(grid_run.tuned_setting["p5"])]


@pytest.mark.parametrize("objective", ["recall,hubs", "precision,coverage"])
def test_the_tuned_setting_lies_on_the_front_that_is_drawn(make_run, objective):
    run = make_run("front", grid={"p1": [1, 2], "p2": [1, 2, 3], "p5": [1, 2, 3]}, objective=objective, test=None)
    lines = {
        line.get_label(): line.get_xydata().tolist() for line in figures.trade_off_figure(Trials(run)).axes[0].lines
    }
    assert len(lines["Pareto front"]) == run.trials.pareto.sum()
    assert lines["tuned"][0] in lines["Pareto front"]


def test_many_settings_are_drawn_as_a_density_that_counts_them_all(grid_run, monkeypatch):
    monkeypatch.setattr(figures, "MOST_POINTS", 5)
    (cells,) = figures.trade_off_figure(Trials(grid_run)).axes[0].collections
    assert cells.get_array().sum() == len(grid_run.trials)
