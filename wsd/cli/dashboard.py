"""wsd dashboard"""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

log = logging.getLogger(__name__)


def dashboard(
    run: Annotated[Path, Argument(help="One run, or a folder of runs.")] = Path("results"),
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0: any free port.")] = 8080,
) -> None:
    """Browse runs in the Optuna dashboard, served to this machine only."""
    from sweep.dashboard.server import serve_dashboard

    with serve_dashboard(run, port=port) as served, suppress(KeyboardInterrupt):
        log.info("Serving %s. Ctrl-C stops it.", run)
        print(served.url, flush=True)
        served.wait()
