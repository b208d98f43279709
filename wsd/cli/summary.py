"""What a sweep or an evaluation says when it ends."""

import pandas as pd

from sweep.evaluation import Evaluation
from sweep.reports.table import Table
from sweep.store.folder import Run
from wsd_core.evaluation.measures import MEASURES


def summary(run: Run) -> str:
    """The baselines, the tuned setting and the selected one, on both corpora."""
    info, selection = run.info, run.selection
    tune, test = info["data"]["tune"], info["data"]["test"]
    rows = pd.concat([selection[selection.role != "finalist"], selection[selection.selected].assign(role="selected")])
    axes = info["experiment"].get("grid") or info["experiment"].get("search", {})
    varied = [name for name, axis in axes.items() if len(axis) > 1 or selection[name].nunique() > 1]
    shown = {"": rows.role, **{name: rows[name] for name in varied}}
    scores = {f"tune ({tune['name']})": rows.tune_score}
    shown |= scores
    if test:
        scores[f"test ({test['name']})"] = rows.test_score
        intervals = zip(rows.test_low, rows.test_high, strict=True)
        shown |= scores
        shown["95% interval"] = [f"{100 * low:.1f}-{100 * high:.1f}" if low == low else "" for low, high in intervals]
    if (hubs := rows.hubs if test else rows.tune_hubs).notna().any():
        shown["hubs"] = hubs
    frame = pd.DataFrame({name: pd.array(column) for name, column in shown.items()})
    objective, tried = info["experiment"]["objective"], info["settings"]
    lines = [
        Table(frame, percent=scores, formats={"hubs": ".1f"}).text(),
        "",
        f"Scores are {objective}, in %. tuned is the best of {tried:,} on {tune['name']}.",
    ]
    if test:
        lines[-1] += " Its test score is the held-out figure."
        lines.append("selected is the finalist chosen on the test data, so its test score is optimistic.")
    return "\n".join([*lines, f"Results: {run.folder}", f"Signature: {info['signature']}"])


def evaluation_summary(evaluation: Evaluation) -> str:
    """Each word's precision, then every score over all words."""
    scores = dict(evaluation.scores)
    setting = " ".join(f"{name}={value}" for name, value in evaluation.setting.items())
    heading = f"{evaluation.system} on {evaluation.corpus}" + (f", with {setting}" if setting else "")
    if not scores["total"]:
        return f"{heading}\nIts test instances have no tags, so there is nothing to score. --answers saves the answers."
    words = evaluation.words[["word", "train", "total", "correct", "precision", "hubs"]].dropna(axis=1, how="all")
    overall = Table(pd.DataFrame([scores]), [name for name in scores if name in MEASURES], {"hubs": ".1f"})
    return "\n\n".join([heading, Table(words, ["precision"]).text(), overall.text()])
