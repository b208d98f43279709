"""The one error that users are shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class WsdError(Exception):
    """Bad input. The message says where, what was found, and what to do."""


def alternatives(name: str, known: Iterable[str]) -> str:
    """The sentence that ends a message about an unknown name."""
    choices = list(known)
    close = get_close_matches(name, choices, n=1)
    guess = f"Did you mean {close[0]}? " if close else ""
    return f"{guess}The choices are: {', '.join(choices) or 'none'}."
