"""`wsd paper`: the published experiment, from the corpora to its tables."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wsd.cli.options import Force, Workers


def paper(
    out: Annotated[Path, Option(metavar="DIR", help="Where the runs, tables and figure go.")] = Path("results/paper"),
    workers: Workers = None,
    reference: Annotated[
        Path | None, Option(metavar="DIR", help="Also write the tables here, such as results/reference.")
    ] = None,
    force: Force = False,
) -> None:
    """Reproduce Agirre et al. (2006), with its figures beside ours. Needs S2LS and S3LS."""
    from wsd.studies.reproduction import build as reproduction

    print(reproduction.paper(out, workers=workers, reference=reference, force=force).text())
