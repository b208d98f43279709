"""The paper's tables and its Figure 2, from our runs of its grids."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from sweep.reports.figures import GREEN, draw_similarity, legend_below
from sweep.reports.table import Table
from sweep.reports.trials import Trials
from sweep.store.folder import Run
from wsd.studies.reproduction.side_experiments import Result
from wsd_core.systems.hyperlex import HYPERLEX
from wsd_core.text.tags import lemma_and_pos

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
CORPORA = {"tune": "S2LS", "test": "S3LS"}

type Runs = Mapping[str, Run]
"""By the name of the grid."""


def table_1(runs: Runs) -> Table:
    rows = []
    for name in next(iter(PUBLISHED["best"].values())):
        row = {"parameter": name, "default": HYPERLEX.parameters[name].default}
        for grid, run in runs.items():
            values = run.trials[name]
            row[f"{grid} range"] = "-".join(f"{end:g}" for end in sorted({values.min(), values.max()}))
            row[f"{grid} paper"], row[f"{grid} ours"] = PUBLISHED["best"][grid][name], run.tuned_setting[name]
        rows.append(row)
    return Table(pd.DataFrame(rows))


def _columns(runs: Runs) -> dict[str, tuple[Run, str]]:
    """The run and the role behind each of Table 2's columns. Every run has the same baselines."""
    first = next(iter(runs.values()))
    return {role: (first, role) for role in ("mfs", "default")} | {grid: (run, "tuned") for grid, run in runs.items()}


def _selected(run: Run, role: str) -> pd.Series[float]:
    return run.selection.set_index("role").loc[role]  # type: ignore[return-value]


def table_2(runs: Runs) -> Table:
    sizes = next(iter(runs.values())).test_words.drop_duplicates("word").set_index("word")
    lemmas = [lemma_and_pos(word)[0] for word in sizes.index]
    published = pd.DataFrame(PUBLISHED["words"]).T.reindex(lemmas)
    tuned_on = next(iter(runs.values())).info["data"]["tune"]
    frame = pd.DataFrame(
        {
            "word": [*lemmas, f"all of {CORPORA['test']}", f"all of {CORPORA['tune']}"],
            "train": [*sizes["train"], sizes["train"].sum(), tuned_on["train"]],
            "test": [*sizes["total"], sizes["total"].sum(), tuned_on["test"]],
        }
    )
    for name, (run, role) in _columns(runs).items():
        totals = [PUBLISHED["precision"][part][name] for part in ("test", "tune")]
        frame[f"{name} paper"] = [percent / 100 for percent in (*published[name], *totals)]
        ours = run.test_words[run.test_words["role"] == role].set_index("word")["precision"]
        frame[f"{name} ours"] = [
            *ours[sizes.index],
            *_selected(run, role)[["test_precision", "tune_precision"]],
        ]
    return Table(frame, list(frame.columns[3:]))


def overview(runs: Runs, at_published: Mapping[str, Mapping[str, Result]]) -> Table:
    """`at_published` holds our results at the paper's best settings, by `tune` or `test`, then by grid."""
    rows = []
    for name, (run, role) in _columns(runs).items():
        precision = [PUBLISHED["precision"][part][name] / 100 for part in CORPORA]
        rows.append([name, "paper", *precision, None, None, PUBLISHED["hubs"].get(name)])
        if name in runs:
            tune, test = (at_published[part][name] for part in CORPORA)
            rows.append([name, "ours, at the paper's setting", tune.precision, test.precision, None, None, test.hubs])
        ours = _selected(run, role)[["tune_precision", "test_precision", "test_low", "test_high", "hubs"]]
        rows.append([name, "ours, tuned" if name in runs else "ours", *ours])
    scores = [*CORPORA.values(), "low", "high"]
    return Table(pd.DataFrame(rows, columns=["setting", "result", *scores, "hubs"]), scores, {"hubs": ".1f"})


def figure_2(runs: Runs) -> Figure:
    figure = Figure(figsize=(10, 3.8))
    for place, (grid, run) in enumerate(runs.items(), 1):
        axes = figure.add_subplot(1, len(runs), place, sharey=figure.axes[0] if figure.axes else None)
        draw_similarity(axes, Trials(run))
        best = PUBLISHED["precision"]["tune"][grid]
        axes.axhline(best, color=GREEN, linestyle="--", linewidth=1, label="the paper's best")
        axes.set(title=grid, ylabel=f"precision on {CORPORA['tune']} (%)")
        axes.label_outer()
    legend_below(figure)
    return figure
