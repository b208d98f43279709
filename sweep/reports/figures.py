"""The figures of a run, drawn without pyplot so that a notebook's own figures and settings are left alone."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import colormaps, style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure

from sweep.reports.importance import is_scale
from sweep.reports.run_tables import selection_of
from sweep.reports.trials import NOT_DRAWN, Trials, axis_label, shortened
from sweep.store.folder import Run
from wsd_core.arrays import Floats
from wsd_core.evaluation.measures import HUBS, Measure, stored_measure
from wsd_core.files import replacing

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, RED, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#555555"
MOST_POINTS = 10_000
"""Beyond this many settings, their density is drawn in place of points."""
_MOST_TICKS = 10
_MARKS = {"default": ("D", GREEN), "finalist": ("o", BLUE), "tuned": ("*", RED)}
_BASELINE_MARKERS = "s^X"
_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "text.parse_math": False,
}


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are drawn and saved inside this."""
    with style.context(["default", _STYLE]):
        yield


def figure_files(figure: Figure, stem: Path) -> dict[Path, bytes]:
    """As PNG and PDF, with the same bytes each time."""
    contents = {}
    for kind, metadata in (("png", {}), ("pdf", {"CreationDate": None})):
        figure.savefig(buffer := BytesIO(), format=kind, metadata=metadata)
        contents[stem.with_suffix(f".{kind}")] = buffer.getvalue()
        # The first drawing settled the layout, which is the slowest part.
        figure.set_layout_engine("none")
    return contents


def save_figure(figure: Figure, stem: Path) -> None:
    for path, content in figure_files(figure, stem).items():
        with replacing(path) as scratch:
            scratch.write_bytes(content)


def legend_below(figure: Figure) -> None:
    """One entry for each label on any of the figure's axes."""
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.legend(
        list(entries.values()), list(entries), loc="outside lower center", ncols=5 if len(entries) <= 5 else 4
    )


def similarity_figure(trials: Trials) -> Figure | None:
    if trials.similarity is None:
        return None
    figure = Figure(figsize=(7, 4.2))
    draw_similarity(figure.subplots(), trials)
    legend_below(figure)
    return figure


def draw_similarity(axes: Axes, trials: Trials) -> None:
    """Figure 2 of Agirre et al. (2006): each setting's score against its cosine with the best setting."""
    cosines, scores = np.asarray(trials.similarity), trials.shown(trials.objective)
    _cloud(axes, cosines, scores)
    ends = np.array([cosines.min(), cosines.max()])
    line = np.polynomial.Polynomial.fit(cosines, scores, 1)
    axes.plot(ends, line(ends), color="black", linewidth=1.2, label="least-squares line")
    _mark_tuned(axes, cosines[trials.tuned], scores[trials.tuned])
    axes.set(xlabel="cosine with the tuned setting", ylabel=trials.label(trials.objective))


def parameters_figure(trials: Trials, shares: pd.Series[float]) -> Figure | None:
    """A panel per varied parameter, in the order of their `shares` of the variance."""
    names = list(dict.fromkeys([*shares.index, *trials.varied]))
    if not names:
        return None
    n_rows = math.ceil(len(names) / 3)
    n_columns = math.ceil(len(names) / n_rows)
    figure = Figure(figsize=(max(6, 3 * n_columns), 2.4 * n_rows + 0.9))
    panels = figure.subplots(n_rows, n_columns, sharey=True, squeeze=False).ravel()
    for axes, name in zip(panels, names, strict=False):
        _draw_effect(axes, trials, name)
    for axes in panels[len(names) :]:
        axes.remove()
    words = f"\nover the {trials.shared_words['word'].nunique():,} shared words" if trials.n_dropped else ""
    figure.supylabel(trials.label(trials.objective) + words, fontsize="medium", ha="left", ma="center")
    legend_below(figure)
    return figure


def _draw_effect(axes: Axes, trials: Trials, name: str) -> None:
    effect = trials.effect(name)
    places = np.arange(len(effect))
    line = "-" if is_scale(trials.tried[name]) and NOT_DRAWN not in effect.label.array else ""
    axes.vlines(places, effect.low, effect.high, BLUE, alpha=0.3, linewidth=5, label="middle half of settings")
    axes.plot(places, effect.middle, "o" + line, color=BLUE, markersize=4, linewidth=1, label="median")
    # A race's first words say how values compare, but not which setting is best.
    if not trials.n_dropped:
        axes.plot(places, effect.best, "^" + line, color=GREY, markersize=4, linewidth=0.6, label="best")
    _mark_tuned(axes, int(effect.tuned.argmax()), effect.tuned.max())
    # Numbers can be thinned out, since the reader can tell the rest. Names cannot.
    step = math.ceil(len(effect) / _MOST_TICKS) if line else 1
    labels = list(map(shortened, effect.label[::step]))
    axes.set_xticks(places[::step], labels)
    if len(labels) * max(map(len, labels)) > 28:
        axes.set_xticklabels(labels, rotation=35, ha="right", rotation_mode="anchor")
    axes.set(xlabel=name, xlim=(-0.5, len(effect) - 0.5))


def trade_off_figure(trials: Trials) -> Figure | None:
    """The score against the second objective, with their Pareto front, or else against the number of clusters."""
    other: Measure = trials.second_objective or HUBS
    if trials.frame[other.name].nunique() < (1 if trials.second_objective else 2):
        return None
    costs, scores = trials.shown(other), trials.shown(trials.objective)
    figure = Figure(figsize=(7, 4.2))
    axes = figure.subplots()
    _cloud(axes, costs, scores)
    if trials.second_objective:
        front = np.flatnonzero(trials.frame["pareto"])
        front = front[costs[front].argsort()]
        axes.plot(costs[front], scores[front], ".-", color=GREEN, linewidth=1, label="Pareto front")
    _mark_tuned(axes, costs[trials.tuned], scores[trials.tuned])
    axes.set(xlabel=trials.label(other), ylabel=trials.label(trials.objective))
    legend_below(figure)
    return figure


def transfer_figure(run: Run, trials: Trials) -> Figure | None:
    """Test score against tuning score, with a row per test corpus: beside the baselines, and the finalists close up."""
    corpora = run.info["data"]["test"]
    if run.selection["test_score"].isna().all():
        return None
    has_finalists = bool((run.selection["role"] == "finalist").any())
    figure = Figure(figsize=(6 + 3 * has_finalists, 3.2 * len(corpora) + 0.9))
    for corpus, panels in zip(corpora, figure.subplots(len(corpora), 1 + has_finalists, squeeze=False), strict=True):
        rows = selection_of(run, corpus["name"]).dropna(subset=["tune_score", "test_score"])
        finalists = rows[rows["role"].isin(["tuned", "finalist"])]
        views = {"Baselines and finalists": rows, "The finalists, close up": finalists}
        for axes, (title, shown) in zip(panels, views.items(), strict=False):
            _draw_transfer(axes, shown)
            tested = axis_label(stored_measure(corpus["measure"]), corpus["name"])
            axes.set(title=title, xlabel=trials.label(trials.objective), ylabel=tested)
    legend_below(figure)
    return figure


def _draw_transfer(axes: Axes, rows: pd.DataFrame) -> None:
    points, markers = 100 * rows[["tune_score", "test_score", "test_low", "test_high"]], cycle(_BASELINE_MARKERS)
    for role in rows["role"].unique():
        marker, colour = _MARKS.get(role) or (next(markers), GREY)
        x, y, low, high = points[rows["role"] == role].to_numpy().T
        axes.vlines(x, low, high, colour, alpha=0.4, linewidth=1)
        size, layer = (12, 3) if role == "tuned" else (5, 2)
        axes.plot(x, y, marker, color=colour, markersize=size, zorder=layer, label=role)
    x, y, *_ = points[rows["selected"]].to_numpy().T
    if len(x):
        axes.plot(x, y, "o", color="black", fillstyle="none", markersize=15, label="selected on the test data")
    axes.margins(0.08)


def seeds_figure(run: Run, trials: Trials) -> Figure | None:
    """The default's and each finalist's score with each seed, on each corpus."""
    seeds, entries = run.seeds.dropna(subset="score"), selection_of(run)
    if seeds["seed"].nunique() < 2:
        return None
    entries = entries[entries["role"].isin(_MARKS)]
    names = [f"trial {trial}" if role == "finalist" else role for role, trial in entries[["role", "trial"]].to_numpy()]
    panels = {f"tuning: {trials.label(trials.objective)}": seeds[seeds["phase"] == "tune"]}
    for corpus in run.info["data"]["test"]:
        label = axis_label(stored_measure(corpus["measure"]), corpus["name"])
        panels[f"test: {label}"] = seeds[(seeds["phase"] == "test") & (seeds["corpus"] == corpus["name"])]
    figure = Figure(figsize=(max(6, 1 + 3.6 * len(panels)), 1.4 + 0.25 * len(entries)))
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (label, rows) in zip(row, panels.items(), strict=True):
        for place, (role, trial) in enumerate(entries[["role", "trial"]].to_numpy()):
            # The default need not be a trial, and a cross-validated `tuned` is not the trial that it names.
            own = rows[rows["role"].isna() | (rows["role"] == role)]
            scores = 100 * own["score"][own["trial"].isin([trial]) | (own["role"].notna() & (role != "finalist"))]
            axes.plot(scores, [place] * len(scores), "o", color=BLUE, alpha=0.5, markersize=5, label="one seed")
            axes.plot(scores.mean(), place, "|", color="black", markersize=12, label="their mean")
        axes.set(xlabel=label, yticks=range(len(names)), yticklabels=names, ylim=(len(names) - 0.5, -0.5))
    legend_below(figure)
    return figure


def race_figure(trials: Trials) -> Figure | None:
    if not trials.n_dropped:
        return None
    ends, sizes = np.unique(trials.tried["words"], return_counts=True)
    running = sizes[::-1].cumsum()[::-1]
    figure = Figure(figsize=(7, 2.8))
    axes = figure.subplots()
    bars = axes.bar(np.append(0, ends[:-1]), running, np.diff(ends, prepend=0), align="edge", color=BLUE, ec="white")
    axes.bar_label(bars, fmt="{:,.0f}")
    axes.set(xlabel="words, in the order of the race", ylabel="settings still running", xlim=(0, ends[-1]))
    axes.locator_params(integer=True)
    return figure


def _cloud(axes: Axes, x: Floats, y: Floats) -> None:
    if len(x) <= MOST_POINTS:
        size, alpha = (18, 0.6) if len(x) < 500 else (7, 0.3)
        axes.scatter(x, y, size, BLUE, alpha=alpha, linewidths=0, label="a setting", rasterized=len(x) > 2000)
        return
    # No more bins than half the distinct values, or empty ones would stripe the picture.
    bins = [int(np.clip(len(pd.unique(values)) // 2, 1, most)) for values, most in ((x, 100), (y, 60))]
    counts, *edges = np.histogram2d(x, y, bins)
    shades = ListedColormap(colormaps["Blues"](np.linspace(0.25, 1, 64)))
    cells = axes.pcolormesh(*edges, counts.T, cmap=shades, norm=LogNorm(1, max(10, counts.max())), rasterized=True)
    axes.use_sticky_edges = False
    axes.figure.colorbar(cells, ax=axes, label="settings", format="{x:,.0f}").minorticks_off()


def _mark_tuned(axes: Axes, x: float, y: float) -> None:
    axes.plot(x, y, "*", color=RED, markersize=12, label="tuned", clip_on=False, zorder=5)
