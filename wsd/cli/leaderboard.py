"""wsd leaderboard"""

import logging
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Exit, Option

from wsd.cli.options import AsJson, Workers
from wsd.cli.score import Style

log = logging.getLogger(__name__)


def leaderboard(
    only: Annotated[list[str] | None, Option(metavar="NAME,...", help="Only these systems. May be repeated.")] = None,
    tune: Annotated[str | None, Option(metavar="CORPUS", help="Tune here, in place of S2LS.")] = None,
    test: Annotated[str | None, Option(metavar="CORPUS", help="Test here, and nowhere else.")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where each run has its folder.")] = Path("results"),
    workers: Workers = None,
    fresh: Annotated[bool, Option("--fresh", help="Archive stored results, and compute them again.")] = False,
    reference: Annotated[bool, Option("--reference", help="Also write DIR/reference/leaderboard.md and .csv.")] = False,
    style: Style = "text",
    as_json: AsJson = False,
) -> None:
    """Tune every system on S2LS and test it on S3LS and SemEval-2010, beside the published figures."""
    if reference and (only or tune or test):
        raise BadParameter("The reference table is the whole one. Leave out --only, --tune and --test.")
    from wsd.studies.standings import build, render

    names = [name.strip() for listed in only or () for name in listed.split(",")]
    board = build.leaderboard(names, tune=tune, test=test, out=out, workers=workers, fresh=fresh)
    print(f'{{"rows": {board.to_json(orient="records")}}}' if as_json else render.render(board, style))
    if reference:
        render.write_reference(board, out / "reference")
        log.info("The table is in %s.", out / "reference")
    if (board.status == "failed").any():
        raise Exit(1)
