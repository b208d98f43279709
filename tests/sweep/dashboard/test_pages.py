import re

import pytest

from sweep.run import sweep

PATIENCE = 180_000


def plotted(page, plot, trace=0):
    """A trace of a Plotly figure."""
    return page.wait_for_function(f"document.getElementById('{plot}')?.data?.[{trace}]").json_value()


@pytest.fixture
def page(browser_page):
    browser_page.set_default_timeout(PATIENCE)
    return browser_page


def test_the_plots_draw_and_the_finalists_are_shown(page, url, runs):
    def wait_for(selector, count):
        page.locator(selector).nth(count - 1).wait_for(state="attached")

    run = runs["grid"]
    tuned = run.selection.query("role == 'tuned'").iloc[0]
    page.goto(url)
    page.get_by_text("grid", exact=True).click()
    wait_for("#plot-history .point", len(run.trials))
    wait_for("#graph-hyperparameter-importances .bars .point", len(run.info["varied"]))
    bars, scores = plotted(page, "graph-hyperparameter-importances"), run.trials.score
    shares = {name: scores.groupby(run.trials[name]).transform("mean").var() / scores.var() for name in bars["y"]}
    assert dict(zip(bars["y"], bars["x"], strict=True)) == pytest.approx(shares)
    page.get_by_text(f"Best Trial (number={tuned.trial})").wait_for()
    page.get_by_text(f"{tuned.test_score:.1%}").first.wait_for()

    page.locator("a[href$='/smartSelection']").click()
    wait_for("#plot-parallel-coordinate .y-axis", len(run.info["parameters"]) + 1)
    row = page.get_by_role("row").filter(has=page.get_by_role("cell", name="tuned", exact=True))
    assert str(tuned.test_score) in row.inner_text()


def clusters(contexts, a=0, b=0, c=0):
    if (a, b, c) == (0, 1, 0):
        raise ValueError("A failure must not shift the later trials' points.")
    return [len(context.text) % (1 + (5 * a + 3 * b + 7 * c) % 9) for context in contexts]


@pytest.mark.parametrize(("objective", "best"), [("v_measure", "max"), ("entropy,coverage", "min")])
def test_plots_show_the_best_trial_at_each_point(page, url, results, objective, best):
    grid = {"a": [0, 1, 2], "b": [0, 1], "c": [0, 1, 2]}
    experiment = {"system": clusters, "tune": "sample-tune", "objective": objective, "grid": grid}
    trials = sweep(experiment, out=results / "own", workers=0).trials.dropna(subset="score")
    page.goto(url)
    page.get_by_text("own", exact=True).click()
    if "pareto" in trials:
        assert plotted(page, "graph-pareto-front", 3)["marker"]["color"] == trials.trial[trials.pareto].tolist()

    page.locator("a[href$='/analytics']").click()
    contour, scores = plotted(page, "graph-contour"), trials.groupby(["a", "b"]).score
    drawn = {
        (x, y): z
        for y, row in zip(contour["y"], contour["z"], strict=True)
        for x, z in zip(contour["x"], row, strict=True)
        if z is not None
    }
    assert drawn == scores.agg(best).to_dict() != scores.last().to_dict()
    rank = plotted(page, "graph-rank", 1)
    assert len(rank["x"]) == len(trials)
    assert rank["marker"]["color"] == sorted(rank["marker"]["color"], reverse=best == "min")


def test_rename_and_delete_say_why_not(page, url, problems):
    page.goto(url)
    page.get_by_label("rename study").first.click()
    page.get_by_role("dialog").get_by_role("textbox").fill("better")
    page.get_by_role("dialog").get_by_role("button", name=re.compile("rename", re.IGNORECASE)).click()
    page.get_by_text("Rename the folder.").wait_for()
    page.get_by_label("delete study").first.click()
    page.get_by_role("dialog").get_by_role("button", name="Yes").click()
    page.get_by_text("Delete the folder").wait_for()
    assert len(problems) == 2 and all("403" in problem for problem in problems)
    problems.clear()
