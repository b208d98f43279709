"""`wsd report`: a run as one page."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def report(
    run: Annotated[Path, Argument(metavar="RUN", help="A run's folder, such as results/p1800.")],
    out: Annotated[
        Path | None,
        Option(metavar="PATH", help="A folder, or an .html file for the page alone. Default: the run's folder."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace files that are not an unedited report's.")] = False,
) -> None:
    """Write a run's tables and figures as one offline page, and the figures as PDF and PNG."""
    from sweep.reports.report import report

    print(report(run, out, force=force))
