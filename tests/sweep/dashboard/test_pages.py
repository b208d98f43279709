def test_the_plots_draw_and_the_finalists_are_shown(browser_page, url, runs):
    def wait_for(selector, count):
        page.locator(selector).nth(count - 1).wait_for(state="attached")

    page, run = browser_page, runs["grid"]
    tuned = run.selection.query("role == 'tuned'").iloc[0]
    page.set_default_timeout(180_000)
    page.goto(url)
    page.get_by_text(". pareto").click()
    wait_for("#graph-pareto-front .point", len(runs["pareto"].trials))

    page.go_back()
    page.get_by_text(". grid").click()
    wait_for("#plot-history .point", len(run.trials))
    wait_for("#graph-hyperparameter-importances .bars .point", len(run.info["parameters"]))
    page.get_by_text(f"Best Trial (number={tuned.trial})").wait_for()
    page.get_by_text(f"trial {tuned.trial}, test recall {tuned.test_score:.1%}").first.wait_for()

    page.locator("a[href$='/analytics']").click()
    wait_for("#plot-slice .point", len(run.trials))

    page.locator("a[href$='/smartSelection']").click()
    wait_for("#plot-parallel-coordinate .y-axis", len(run.info["parameters"]) + 1)
    row = page.get_by_role("row").filter(has=page.get_by_role("cell", name="tuned", exact=True))
    assert str(tuned.test_score) in row.inner_text()
