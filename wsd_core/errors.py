"""The one error that users are shown without a traceback."""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class WsdError(Exception):
    """Bad input. The message says where, what was found, and what to do."""


def alternatives(name: str, known: Iterable[str]) -> str:
    """The sentence that ends a message about an unknown name."""
    choices = list(known)
    close = get_close_matches(name, choices, n=1)
    guess = f"Did you mean {close[0]}? " if close else ""
    return f"{guess}The choices are: {', '.join(choices) or 'none'}."


def describe(error: BaseException) -> str:
    """In one line, with the place where it was raised."""
    if isinstance(error, WsdError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    said = f"it called sys.exit({error})" if isinstance(error, SystemExit) else f"{type(error).__name__}: {error}"
    return f"{said} ({Path(frame.filename).name}, line {frame.lineno})"


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the import of an optional library, so that its absence tells the user what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise WsdError(
            f"{purpose} needs {error.name}, which is not installed. "
            f'In the project\'s folder, run `make {extra}`, or `pip install ".[{extra}]"`.'
        ) from error
