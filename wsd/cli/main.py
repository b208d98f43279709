"""The entry point: the list of commands, and errors as one message."""

import faulthandler
import gc
import logging
import signal
import sys

import typer

from wsd import _claim_sweep
from wsd.cli import data
from wsd.cli.check import check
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
from wsd.cli.train import train
from wsd_core.errors import WsdError
from wsd_core.garbage import RARE_COLLECTIONS

app = typer.Typer(
    help="Word sense induction experiments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (sweep, evaluate, check, score, induce, train, tag, compare, report, dashboard, paper, leaderboard):
    app.command()(command)
data.app.command()(pseudowords)
app.add_typer(data.app, name="data")


class _Stopped(BaseException):
    """Not SystemExit, which fails only one setting if it comes from a user's system."""


def _stop(number: int, frame: object) -> None:
    """Unwind as for Ctrl-C, so that Ray is gone before we are."""

    def insist(*_: object) -> None:
        if not isinstance(sys.exception(), _Stopped):
            raise _Stopped(128 + number)

    # A library that is being imported, or a finaliser, can swallow the exception.
    signal.signal(signal.SIGALRM, insist)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    insist()


def main() -> None:
    gc.set_threshold(RARE_COLLECTIONS)
    # So that a crash in a user's compiled code says where it was.
    faulthandler.enable(sys.__stderr__ or 2, all_threads=False, c_stack=False)
    _claim_sweep()
    handler = logging.StreamHandler()
    for package in ("wsd", "sweep", "wsd_core"):
        logging.getLogger(package).addHandler(handler)
        logging.getLogger(package).setLevel(logging.INFO)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        app(prog_name="wsd")
    except _Stopped as stopped:
        sys.exit(*stopped.args)
    except WsdError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}." if error.filename else f"error: {error}")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        # Spares the exit its last collection.
        gc.freeze()
