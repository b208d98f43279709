"""The entry point: the list of commands, and errors as one message."""

import gc
import logging
import signal
import sys

import typer

from wsd.cli import data
from wsd.cli.compare import compare
from wsd.cli.dashboard import dashboard
from wsd.cli.evaluate import evaluate
from wsd.cli.induce import induce
from wsd.cli.leaderboard import leaderboard
from wsd.cli.paper import paper
from wsd.cli.pseudowords import pseudowords
from wsd.cli.report import report
from wsd.cli.score import score
from wsd.cli.sweep import sweep
from wsd.cli.tag import tag
from wsd_core.errors import WsdError
from wsd_core.garbage import RARE_COLLECTIONS

app = typer.Typer(
    help="Word sense induction experiments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (sweep, evaluate, score, induce, tag, compare, report, dashboard, paper, leaderboard):
    app.command()(command)
data.app.command()(pseudowords)
app.add_typer(data.app, name="data")


def _stop(number: int, frame: object) -> None:
    """Unwind as for Ctrl-C, so that Ray is gone before we are."""

    def insist(*_: object) -> None:
        if not isinstance(sys.exception(), SystemExit):
            sys.exit(128 + number)

    # A library that is being imported, or a finaliser, can swallow the exception.
    signal.signal(signal.SIGALRM, insist)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    insist()


def main() -> None:
    gc.set_threshold(RARE_COLLECTIONS)
    handler = logging.StreamHandler()
    for package in ("wsd", "sweep", "wsd_core"):
        logging.getLogger(package).addHandler(handler)
        logging.getLogger(package).setLevel(logging.INFO)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        app(prog_name="wsd")
    except WsdError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}." if error.filename else f"error: {error}")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        # Spares the exit its last collection.
        gc.freeze()
