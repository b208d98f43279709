"""One offline page about a run: what was run, whether tuning helped, and what mattered."""

from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from sweep.reports.importance import MOST_BINS, MOST_VALUES, is_scale, levels
from sweep.reports.run_tables import differences_table, selection_of, selection_table, words_table
from sweep.reports.trials import NOT_DRAWN, Trials
from sweep.store.folder import FIGURES, INFO, REPORT, Run, open_run
from wsd_core.errors import WsdError, needs_extra
from wsd_core.evaluation.measures import stored_measure
from wsd_core.files import check_not_input, is_unedited, writing
from wsd_core.systems import BUILT_IN, built_in_system

_PIXELS_PER_INCH = 104


def report(run: str | Path | Run, out: str | Path | None = None, *, force: bool = False) -> Path:
    """Write report.html, and its figures as PDF and PNG under figures/.

    Args:
        run: A finished run, or its folder.
        out: The folder to write into, by default the run's own. A name that ends in `.html` gets the page alone.
        force: Replace files that an earlier report did not write, or that have been edited since.

    Returns:
        The page's path. The page holds its pictures, so it can be sent on its own.

    >>> run = wsd.sweep({"system": "mfs", "tune": "sample-tune"}, workers=0)
    >>> report(run, "mfs.html").name
    'mfs.html'
    """
    with needs_extra("reports", "A report"):
        from sweep.reports import figures

    run = run if isinstance(run, Run) else open_run(run)
    if run.info["tuned"] is None:
        error = run.selection["error"].dropna().iloc[-1:].tolist() or run.trials["error"].tolist()
        raise WsdError(f"{run.folder} has nothing to report, since all of its settings failed: {error[0]}")
    out = run.folder if out is None else Path(out)
    is_page_alone = out.suffix.lower() in (".html", ".htm") and not out.is_dir()
    if not is_page_alone and out.is_file():
        raise WsdError(f"{out} is a file. Give --out a folder, or a name that ends in .html.")

    trials = Trials(run)
    shares, files, pictures = trials.shares(trials.objective), dict[Path, bytes](), {}
    with figures.house_style():
        drawn = {
            "tuning-against-test": figures.transfer_figure(run, trials),
            "seeds": figures.seeds_figure(run, trials),
            "race": figures.race_figure(trials),
            "parameters": figures.parameters_figure(trials, shares),
            "similarity": figures.similarity_figure(trials),
            "hubs": figures.trade_off_figure(trials),
        }
        for name, figure in drawn.items():
            if figure is not None:
                files |= figures.figure_files(figure, out / "figures" / name)
                png = b64encode(files[out / "figures" / f"{name}.png"]).decode()
                width = round(figure.get_figwidth() * _PIXELS_PER_INCH)
                pictures[name] = {"src": f"data:image/png;base64,{png}", "width": width}

    page, content = out if is_page_alone else out / REPORT, _page(run, trials, shares, pictures).encode()
    earlier = page.read_bytes() if page.is_file() else b""
    # The first release kept no record of the pages that it wrote.
    force |= out == run.folder and run.info["signature"].encode() in earlier and b'name="generator"' not in earlier
    _write({page: content} if is_page_alone else files | {page: content}, run, force)
    if not is_page_alone:
        _remove_figures([out / "figures" / name for name in FIGURES if name not in pictures], earlier if force else b"")
    return page


def _write(files: Mapping[Path, bytes], run: Run, force: bool) -> None:
    """All of them or none, so that a page never stands beside another run's figures."""
    inputs = [run.folder / INFO, *run.folder.glob("*.parquet")]
    for path, content in reversed(list(files.items())):
        check_not_input(path, inputs)
        if path.exists() and not (force or is_unedited(path) or path.read_bytes() == content):
            raise WsdError(f"{path} exists, and is not as a report left it. Give --out another name, or pass --force.")
    for path, content in files.items():
        with writing(path, force=True, renewable=True) as scratch:
            scratch.write_bytes(content)


def _remove_figures(stems: list[Path], replaced_page: bytes) -> None:
    """Only those that a report wrote: we know them by their checksums, or by their place in the page."""
    for stem in stems:
        png, pdf = stem.with_suffix(".png"), stem.with_suffix(".pdf")
        was_shown = png.is_file() and b'base64,%b"' % b64encode(png.read_bytes()) in replaced_page
        for path in (png, pdf):
            if was_shown or is_unedited(path):
                path.unlink(missing_ok=True)


def _page(run: Run, trials: Trials, shares: pd.Series[float], pictures: Mapping[str, object]) -> str:
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"count": "{:,}".format, "percent": lambda fraction: f"{100 * fraction:z.1f}"}
    environment.globals["measure_of"] = stored_measure
    return environment.get_template("report.html").render(
        info=run.info,
        trials=trials,
        parameters=_parameters(run, trials),
        shares=shares,
        is_binned=any(
            is_scale(trials.tried[name]) and trials.tried[name].nunique() > MOST_VALUES for name in shares.index
        ),
        outcomes=[_outcome(run, corpus) for corpus in run.info["data"]["test"] or [None]],
        pictures=pictures,
    )


def _outcome(run: Run, corpus: Mapping[str, Any] | None) -> dict[str, object]:
    """On one test corpus, or on the tuning corpus of a run that has none."""
    name = corpus["name"] if corpus else None
    return {
        "corpus": corpus,
        "rows": selection_of(run, name).drop_duplicates("role").set_index("role").to_dict("index"),
        "differences": differences_table(run, name) if corpus else None,
        "selection": selection_table(run, name),
        "words": words_table(run, name),
    }


def _parameters(run: Run, trials: Trials) -> dict[str, dict[str, object]]:
    # Reading a run must not run a user's module, so only built-in systems explain their parameters.
    system = run.info["experiment"]["system"]
    known = built_in_system(system).parameters if system in BUILT_IN else {}
    default, described = run.selection.query("role == 'default'"), {}
    for name in run.info["parameters"]:
        column = run.trials[name]
        n_values = column.nunique()
        if is_scale(column) and n_values > MOST_BINS:
            values = f"{n_values:,} values, {levels(column, 1).labels[0]}"
        else:
            values = ", ".join(levels(column).labels[:MOST_VALUES]) + (", …" if n_values > MOST_VALUES else "")
        described[name] = {
            "meaning": known[name].meaning if name in known else "",
            "tried": values,
            "default": next(iter(default[name].dropna()), run.info["columns"][name]["default"]),
            "tuned": NOT_DRAWN if pd.isna(value := trials.frame[name].iloc[trials.tuned]) else value,
        }
    return described
