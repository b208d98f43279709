"""One offline page about a run."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from sweep.reports.run_tables import selection_table, words_table
from sweep.reports.trials import Trials, axis_label
from sweep.store.folder import Run, open_run
from wsd_core.errors import WsdError, needs_extra
from wsd_core.evaluation.measures import stored_measure
from wsd_core.files import replacing
from wsd_core.systems import BUILT_IN, built_in_system


def report(run: str | Path | Run, out: str | Path | None = None) -> Path:
    """Write report.html, and its figures as PDF and PNG under figures/.

    Args:
        run: A finished run, or its folder.
        out: The folder to write into. By default, the run's own.

    Returns:
        The page's path. The page holds its pictures, so it can be sent on its own.

    Example:
        >>> import wsd
        >>> run = wsd.sweep({"system": "mfs", "tune": "sample-tune"}, out="results/mfs", workers=0)
        >>> wsd.report(run).name
        'report.html'
    """
    run = run if isinstance(run, Run) else open_run(run)
    if run.info["tuned"] is None:
        error = run.selection["error"].dropna().iloc[-1:].tolist() or run.trials["error"].tolist()
        raise WsdError(f"{run.folder} has nothing to report, since all of its settings failed: {error[0]}")
    folder, trials = run.folder if out is None else Path(out), Trials(run)
    selection = run.selection.drop_duplicates("role").set_index("role")
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    page = environment.get_template("report.html").render(
        info=run.info,
        objective=trials.objective,
        is_minimised=stored_measure(trials.objective).minimised,
        rows=selection.to_dict("index"),
        varied=trials.varied,
        meanings=_meanings(run),
        is_binned=any(map(trials.is_binned, trials.varied)),
        selection=selection_table(run),
        words=words_table(run),
        pictures=_pictures(run, trials, folder / "figures"),
    )
    with replacing(folder / "report.html") as scratch:
        scratch.write_text(page, encoding="utf-8")
    return folder / "report.html"


def _meanings(run: Run) -> dict[str, str]:
    """Of a built-in system's parameters. Reading a run must not run a user's module."""
    name = run.info["experiment"]["system"]
    parameters = built_in_system(name).parameters if name in BUILT_IN else {}
    return {name: parameter.meaning for name, parameter in parameters.items()}


def _pictures(run: Run, trials: Trials, folder: Path) -> dict[str, dict[str, object]]:
    """Save the figures that this run has, and return each as the attributes of an image."""
    with needs_extra("reports", "A report"):
        from sweep.reports import figures

    labels = [axis_label(trials.objective, corpus["name"]) for corpus in run.info["data"].values() if corpus]
    pictures = {}
    with figures.house_style():
        drawn = {
            "similarity": figures.similarity_figure(trials),
            "parameters": figures.parameters_figure(trials),
            "hubs": figures.hubs_figure(trials),
            "tuning-against-test": figures.transfer_figure(run.selection, labels),
        }
        for name, figure in drawn.items():
            if figure is not None:
                figures.save_figure(figure, folder / name)
                png = b64encode((folder / f"{name}.png").read_bytes()).decode()
                pictures[name] = {
                    "src": f"data:image/png;base64,{png}",
                    "width": round(figure.get_figwidth() * 104),
                }
    return pictures
