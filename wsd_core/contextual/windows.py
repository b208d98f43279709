"""The stretch of text around each target, which is all that the encoder reads."""

from typing import NamedTuple

from wsd_core.corpus.contexts import Contexts
from wsd_core.text.analyser import analyse

_CHARACTERS_PER_PIECE = 16
"""More than any tokeniser averages. It bounds the window in scripts that use no spaces."""


class Window(NamedTuple):
    """The target is `text[start:end]`."""

    text: str
    start: int
    end: int


def target_windows(contexts: Contexts, width: int) -> list[Window]:
    """Per context, enough text for `width` word pieces on each side. Without a target it is empty."""
    return [
        _window(text, *(span or (0, 0)), width)
        for text, span in zip(contexts.texts, _target_spans(contexts), strict=True)
    ]


def _target_spans(contexts: Contexts) -> list[tuple[int, int] | None]:
    spans = [instance.head for instance in contexts.instances]
    if None in spans:
        (tokens,) = analyse([contexts])
        for row, head in enumerate(tokens.heads):
            if spans[row] is None and head >= 0:
                token = tokens.offsets[row] + head
                spans[row] = int(tokens.start[token]), int(tokens.end[token])
    return spans


def _window(text: str, start: int, end: int, width: int) -> Window:
    target = " ".join(text[start:end].split())
    if not target:
        return Window("", 0, 0)
    reach = width * _CHARACTERS_PER_PIECE
    # A mark stands in for the target, so that a gap beside it is kept and none is added.
    before = " ".join(f"{text[max(start - reach, 0) : start]}*".split()[-width - 1 :])[:-1]
    after = " ".join(f"*{text[end : end + reach]}".split()[: width + 1])[1:]
    return Window(before + target + after, len(before), len(before) + len(target))
