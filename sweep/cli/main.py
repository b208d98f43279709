"""The entry point: the list of commands, and errors as one message."""

import logging
import sys

import typer

from wsd_core.errors import WsdError

app = typer.Typer(
    help="Word sense induction experiments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    handler = logging.StreamHandler()
    for package in ("sweep", "wsd_core"):
        logging.getLogger(package).addHandler(handler)
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        app(prog_name="wsd")
    except WsdError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}." if error.filename else f"error: {error}")
