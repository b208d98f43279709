"""`wsd leaderboard`: every system on every benchmark."""

import logging
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Exit, Option

from wsd.cli.options import AsJson, Force, Workers
from wsd.cli.score import Style

log = logging.getLogger(__name__)


def leaderboard(
    only: Annotated[
        list[str] | None, Option(metavar="NAME,...", help="Only these systems, and the trivial baselines.")
    ] = None,
    benchmark: Annotated[
        list[str] | None, Option(metavar="CORPUS,...", help="Only these benchmarks, such as semeval2010 or s3ls:n.")
    ] = None,
    tune: Annotated[str | None, Option(metavar="CORPUS", help="Tune here. Needs --test.")] = None,
    test: Annotated[str | None, Option(metavar="CORPUS", help="Test here, in place of the benchmarks.")] = None,
    measure: Annotated[str | None, Option(metavar="NAME", help="What to score the --test corpus by.")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where each run has its folder.")] = Path("results"),
    workers: Workers = None,
    fresh: Annotated[bool, Option("--fresh", help="Archive stored results, and compute them again.")] = False,
    reference: Annotated[bool, Option("--reference", help="Also write DIR/reference/leaderboard.md and .csv.")] = False,
    force: Force = False,
    style: Style = "text",
    as_json: AsJson = False,
) -> None:
    """Run the systems on each benchmark, beside its trivial baselines and the published figures."""
    if reference and (only or benchmark or tune or test):
        raise BadParameter("The reference table is the whole one. Leave out --only, --benchmark, --tune and --test.")
    from wsd.studies.standings import build, render

    names, tracks = (
        [name.strip() for listed in given or () for name in listed.split(",")] for given in (only, benchmark)
    )
    board = build.leaderboard(
        names, benchmarks=tracks, tune=tune, test=test, measure=measure, out=out, workers=workers, fresh=fresh
    )
    print(f'{{"rows": {board.to_json(orient="records")}}}' if as_json else render.render(board, style))
    if reference:
        render.write_reference(board, out / "reference", force=force)
        log.info("The table is in %s.", out / "reference")
    if (board.status == "failed").any():
        raise Exit(1)
