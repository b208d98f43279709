"""The figures of a run, drawn without pyplot so that a notebook's own figures and settings are left alone."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import colormaps, style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from sweep.reports.trials import Trials
from wsd_core.arrays import Floats
from wsd_core.files import replacing

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, RED, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#555555"
MOST_POINTS = 10_000
"""Beyond this many settings, their density is drawn in place of points."""
_MOST_TICKS = 8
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


def save_figure(figure: Figure, stem: Path) -> None:
    """As PNG and PDF, with the same bytes each time."""
    for kind, metadata in (("png", {}), ("pdf", {"CreationDate": None})):
        with replacing(stem.with_suffix(f".{kind}")) as scratch:
            figure.savefig(scratch, format=kind, metadata=metadata)
        # The first drawing settled the layout, which is the slowest part.
        figure.set_layout_engine("none")


def legend_below(figure: Figure) -> None:
    """One entry for each label on any of the figure's axes."""
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=5)


def similarity_figure(trials: Trials) -> Figure | None:
    if trials.similarity is None:
        return None
    figure = Figure(figsize=(7, 4.2))
    draw_similarity(figure.subplots(), trials)
    legend_below(figure)
    return figure


def draw_similarity(axes: Axes, trials: Trials) -> None:
    """Figure 2 of Agirre et al. (2006): each setting's score against its cosine with the best setting."""
    cosines, scores = np.asarray(trials.similarity), trials.percent("score")
    _cloud(axes, cosines, scores)
    ends = np.array([cosines.min(), cosines.max()])
    line = np.polynomial.Polynomial.fit(cosines, scores, 1)
    axes.plot(ends, line(ends), color="black", linewidth=1.2, label="least-squares line")
    _mark_tuned(axes, cosines[trials.tuned], scores[trials.tuned])
    axes.set(xlabel="cosine with the tuned setting", ylabel=trials.label(trials.objective))


def parameters_figure(trials: Trials) -> Figure | None:
    if not trials.varied:
        return None
    n_rows = math.ceil(len(trials.varied) / 3)
    n_columns = math.ceil(len(trials.varied) / n_rows)
    figure = Figure(figsize=(max(6, 3 * n_columns), 2.3 * n_rows + 0.7))
    panels = figure.subplots(n_rows, n_columns, sharey=True, squeeze=False).ravel()
    for axes, name in zip(panels, trials.varied, strict=False):
        _draw_effect(axes, trials, name)
    for axes in panels[len(trials.varied) :]:
        axes.remove()
    figure.supylabel(trials.label(trials.objective), fontsize="medium")
    legend_below(figure)
    return figure


def _draw_effect(axes: Axes, trials: Trials, name: str) -> None:
    effect, kind = trials.effect(name), trials.frame[name].dtype
    places, line = np.arange(len(effect)), "-" if is_numeric_dtype(kind) and not is_bool_dtype(kind) else ""
    axes.vlines(places, effect.low, effect.high, BLUE, alpha=0.3, linewidth=5, label="middle half of settings")
    axes.plot(places, effect.middle, "o" + line, color=BLUE, markersize=4, linewidth=1, label="median")
    axes.plot(places, effect.best, "^" + line, color=GREY, markersize=4, linewidth=0.6, label="best")
    _mark_tuned(axes, places[effect.tuned][0], effect.best[effect.tuned].iloc[0])
    # Numbers can be thinned out, since the reader can tell the rest. Names cannot.
    step = math.ceil(len(effect) / _MOST_TICKS) if line else 1
    labels = effect.label[::step].tolist()
    axes.set_xticks(places[::step], labels)
    if len(labels) * max(map(len, labels)) > 28:
        axes.set_xticklabels(labels, rotation=35, ha="right", rotation_mode="anchor")
    axes.set(xlabel=name, xlim=(-0.5, len(effect) - 0.5))


def hubs_figure(trials: Trials) -> Figure | None:
    if trials.frame["hubs"].isna().all():
        return None
    measure = trials.objective
    hubs, scores = trials.frame["hubs"].to_numpy(), trials.percent(measure)
    figure = Figure(figsize=(7, 4.2))
    axes = figure.subplots()
    _cloud(axes, hubs, scores)
    if trials.second_objective == "hubs":
        front = np.flatnonzero(trials.frame["pareto"])
        front = front[hubs[front].argsort()]
        axes.plot(hubs[front], scores[front], ".-", color=GREEN, linewidth=1, label="Pareto front")
    _mark_tuned(axes, hubs[trials.tuned], scores[trials.tuned])
    axes.set(xlabel="hubs (induced senses) per word", ylabel=trials.label(measure))
    legend_below(figure)
    return figure


def transfer_figure(selection: pd.DataFrame, labels: Sequence[str]) -> Figure | None:
    """Test score against tuning score: beside the baselines, and the finalists close up."""
    rows = selection.dropna(subset=["tune_score", "test_score"])
    if rows.empty:
        return None
    views = {"Baselines and finalists": rows}
    if (rows.role == "finalist").any():
        views["The finalists, close up"] = rows[rows.role.isin(["tuned", "finalist"])]
    figure = Figure(figsize=(3 + 3 * len(views), 4))
    marks = {"mfs": ("s", GREY), "default": ("D", GREEN), "finalist": ("o", BLUE), "tuned": ("*", RED)}
    for place, (title, shown) in enumerate(views.items(), 1):
        axes = figure.add_subplot(1, len(views), place, title=title, xlabel=labels[0], ylabel=labels[1])
        points = 100 * shown[["tune_score", "test_score", "test_low", "test_high"]]
        for role, (marker, colour) in marks.items():
            x, y, low, high = points[shown.role == role].to_numpy().T
            if len(x):
                axes.vlines(x, low, high, colour, alpha=0.4, linewidth=1)
                axes.plot(x, y, marker, color=colour, markersize=12 if role == "tuned" else 5, label=role)
        x, y, *_ = points[shown.selected].to_numpy().T
        axes.plot(x, y, "o", color="black", fillstyle="none", markersize=15, label="selected on the test data")
        axes.margins(0.08)
    legend_below(figure)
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
