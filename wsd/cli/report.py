"""`wsd report`: a run as one page."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def report(
    run: Annotated[Path, Argument(metavar="RUN", help="A run's folder, such as results/p1800.")],
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: the run's folder.")] = None,
) -> None:
    """Write a run's tables and figures as one offline page, and the figures as PDF and PNG."""
    from sweep.reports.report import report

    print(report(run, out))
