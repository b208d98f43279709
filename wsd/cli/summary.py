"""What a sweep or an evaluation says when it ends."""

from typing import Any

import pandas as pd

from sweep.evaluation import Evaluation
from sweep.reports.table import Table
from sweep.store.folder import Run
from wsd_core.evaluation.measures import MEASURES

PROTOCOLS = {
    "held out": "its test score is the held-out figure.",
    "cross-validated": "whose words were also tuned on, its test score is cross-validated over words.",
    "not held out": "whose one word was also tuned on, its test score is not held out.",
}


def summary(run: Run) -> str:
    """The baselines, the tuned setting and the selected one, with a table for each test corpus."""
    info, selection = run.info, run.selection
    tune, experiment = info["data"]["tune"], info["experiment"]
    lines = []
    for test in info["data"]["test"] or [None]:
        rows = selection[selection.corpus == test["name"]] if test else selection
        lines += [_selection_table(info, rows, test).text(), ""]
    over_seeds = (
        f", as the mean and standard deviation of {len(experiment['seeds'])} seeds" if experiment["seeds"] else ""
    )
    lines.append(f"Scores are {experiment['objective']}, in %{over_seeds}.")
    if info["tuned"] is not None:
        lines[-1] += f" tuned is the best of {info['settings']:,} on {tune['name']}."
        errors = selection[selection.role == "tuned"].error.fillna("")
        for test, error in zip(info["data"]["test"], errors, strict=False):
            lines.append(f"On {test['name']}, " + (f"it failed on {error}" if error else PROTOCOLS[test["protocol"]]))
    if selection.selected.any():
        lines.append("selected is the finalist chosen on the test data, so its test score is optimistic.")
    if experiment["race"]:
        share = run.trials.words.mean() / tune["words"]
        lines.append(f"The race dropped {info['dropped']:,} settings, and ran {share:.0%} of the whole.")
    return "\n".join([*lines, f"Results: {run.folder}", f"Signature: {info['signature']}"])


def _selection_table(info: dict[str, Any], selection: pd.DataFrame, test: dict[str, Any] | None) -> Table:
    rows = pd.concat([selection[selection.role != "finalist"], selection[selection.selected].assign(role="selected")])
    if not (test or info["data"]["tune"])["train"] and not info["data"]["tune"]["train"]:
        rows = rows[rows.role != "mfs"]
    varied = [name for name in info["parameters"] if name in info["varied"] or selection[name].nunique() > 1]
    shown = {"": rows.role, **{name: rows[name] for name in varied}}
    headings = {"tune": f"tune ({info['data']['tune']['name']})"}
    if test:
        other = "" if test["measure"] == info["experiment"]["objective"] else f", {test['measure']}"
        headings["test"] = f"test ({test['name']}{other})"
    scores = {}
    for phase, heading in headings.items():
        scores[heading] = rows[f"{phase}_score"]
        if f"{phase}_sd" in rows:
            scores[f"{phase} sd"] = rows[f"{phase}_sd"]
    shown |= scores
    if test:
        intervals = zip(rows.test_low, rows.test_high, strict=True)
        shown["95% interval"] = [f"{100 * low:.1f}-{100 * high:.1f}" if low == low else "" for low, high in intervals]
    if (hubs := rows.hubs if test else rows.tune_hubs).notna().any():
        shown["hubs"] = hubs
    frame = pd.DataFrame({name: pd.array(column) for name, column in shown.items()})
    return Table(frame, percent=scores, formats={"hubs": ".1f"})


def evaluation_summary(evaluation: Evaluation) -> str:
    """Each word's precision, then every score over all words, beside the baselines."""
    setting = " ".join(f"{name}={value}" for name, value in evaluation.setting.items())
    heading = f"{evaluation.system} on {evaluation.corpus}" + (f", with {setting}" if setting else "")
    if evaluation.seeds[1:]:
        heading += f"; the mean over the seeds {', '.join(map(str, evaluation.seeds))}"
    if not evaluation.scores["total"]:
        return f"{heading}\nIts test instances have no tags to score. --answers or --clusters saves its output."
    words = evaluation.words[["word", "train", "total", "correct", "precision", "hubs"]].dropna(axis=1, how="all")
    spreads = {"sd": evaluation.spreads} if evaluation.spreads else {}
    figures = pd.DataFrame({evaluation.system: evaluation.scores, **spreads, **evaluation.baselines})
    figures = figures.loc[[name for name in evaluation.scores if name not in ("correct", "attempted", "total")]]
    if not words.train.any():
        words = words.drop(columns=["train", "correct", "precision"])
        figures = figures.drop(
            index=[name for name in figures.index if name in MEASURES and MEASURES[name].needs == "answers"]
        )
    figures.loc[figures.index.isin(list(MEASURES))] *= 100
    overall = Table(figures.reset_index(names=""), formats=dict.fromkeys(figures.columns, ".1f"))
    return "\n\n".join([heading, Table(words, ["precision"]).text(), overall.text()])
