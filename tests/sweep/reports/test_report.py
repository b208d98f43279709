import numpy as np
import pytest
from scipy.spatial.distance import cosine

from sweep.reports import figures
from sweep.reports.report import report
from sweep.reports.run_tables import words_table
from sweep.reports.trials import Trials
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


def test_the_page_stands_alone(grid_run, tmp_path, wsd_command, browser_page):
    assert wsd_command("report", grid_run.folder, "--out", "out").stdout.strip() == "out/report.html"
    names = ("similarity", "parameters", "hubs", "tuning-against-test")
    for kind, start in (("pdf", b"%PDF"), ("png", b"\x89PNG")):
        assert [(tmp_path / f"out/figures/{name}.{kind}").read_bytes()[:4] for name in names] == [start] * 4

    browser_page.goto((tmp_path / "out/report.html").rename(tmp_path / "sent.html").as_uri())
    tuned = grid_run.selection.query("role == 'tuned'").iloc[0]
    assert browser_page.inner_text("#headline strong") == f"{100 * tuned.test_score:.1f}%"
    assert browser_page.locator("#selection tbody tr").count() == len(grid_run.selection)
    assert browser_page.locator("#words tbody tr").count() == 3 + 1
    assert browser_page.evaluate("[...document.images].filter(image => image.naturalWidth > 500).length") == 4
    browser_page.set_viewport_size({"width": 400, "height": 800})
    assert browser_page.evaluate("document.documentElement.scrollWidth") == 400


def test_a_users_system_with_failures_and_markup(make_run):
    run = make_run("fussy", system=FUSSY, test=None, grid={"mood": ["bad", "good", MARKUP]})
    page = report(run).read_text(encoding="utf-8")
    assert "<script>" not in page
    for part in ("&lt;script&gt;", "1 of the settings failed", "no test corpus", "induces no senses"):
        assert part in page
    assert {path.stem for path in (run.folder / "figures").iterdir()} == {"similarity", "parameters"}


def test_one_setting_has_no_effects_to_draw(make_run):
    assert "No parameter was varied" in report(make_run("mfs", system="mfs", test=None)).read_text()


def test_nothing_but_failures(make_run):
    with pytest.raises(WsdError, match="all of its settings failed"):
        report(make_run("hopeless", system=FUSSY))


@pytest.mark.parametrize("entries", [{}, {"test": None}, {"objective": "v_measure"}])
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
    assert effect.label[effect.tuned].tolist() == [str(grid_run.tuned_setting["p5"])]


def test_a_search_is_binned_and_shows_its_front(make_run):
    ranges = {"p1": 1, "p3": {"low": 0.2, "high": 0.9}}
    trials = Trials(make_run("search", search=ranges, trials=40, sampler="random", objective="recall,hubs"))
    effect = trials.effect("p3")
    assert len(effect) == 10
    assert effect.best[effect.tuned].item() == pytest.approx(100 * trials.frame.score.max())
    (front,) = [line for line in figures.hubs_figure(trials).axes[0].lines if line.get_label() == "Pareto front"]
    assert len(front.get_xdata()) == trials.frame.pareto.sum()


def test_many_settings_are_drawn_as_a_density_that_counts_them_all(grid_run, monkeypatch):
    monkeypatch.setattr(figures, "MOST_POINTS", 5)
    (cells,) = figures.hubs_figure(Trials(grid_run)).axes[0].collections
    assert cells.get_array().sum() == len(grid_run.trials)
