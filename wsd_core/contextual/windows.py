"""The stretch of text around each target, which is all that a model reads, and the cache of what it made of each."""

import hashlib
import logging
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import batched
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from wsd_core.arrays import Array
from wsd_core.cache import cached_arrays, digest
from wsd_core.corpus.contexts import Contexts
from wsd_core.errors import WsdError
from wsd_core.files import cache_folder
from wsd_core.progress import progress_bar
from wsd_core.text.analyser import analyse

log = logging.getLogger(__name__)

WINDOWS_PER_FILE = 512
"""The most work that an interruption can lose."""
_CHARACTERS_PER_PIECE = 16
"""More than any tokeniser averages. It bounds the window in scripts that use no spaces."""


class Window(NamedTuple):
    """The target is `text[start:end]`."""

    text: str
    start: int
    end: int


class Pattern(NamedTuple):
    """A phrase that sets the target beside a gap for the model to fill, such as `{word} (or even {mask})`."""

    parts: tuple[str, ...]
    """The text before, between and after the two."""
    word_is_first: bool
    n_masks: int

    @classmethod
    def parse(cls, text: str) -> Pattern:
        parts = re.split(r"(\{word\}|(?:\{mask\})+)", text.strip())
        if len(parts) != 5 or parts[1::2].count("{word}") != 1:
            raise WsdError(f"The pattern {text!r} must hold {{word}} once, and {{mask}} in one place.")
        return cls(tuple(parts[::2]), parts[1] == "{word}", text.count("{mask}"))

    def fill(self, window: Window) -> tuple[Window, Window]:
        """The new text, as a window on the target and as one on a letter that holds the gap's place."""
        if not window.text:
            return window, window
        # Some corpora join the words of a phrase with underscores, which a model would take for program code.
        text = window.text.replace("_", " ")
        order = 1 if self.word_is_first else -1
        first, second = (text[window.start : window.end], "a")[::order]
        before, between, after = text[: window.start] + self.parts[0], self.parts[1], self.parts[2] + text[window.end :]
        text, start = before + first + between + second + after, len(before + first + between)
        sites = Window(text, len(before), len(before + first)), Window(text, start, start + len(second))
        return sites[::order]  # type: ignore[return-value]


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


def cached_per_window(
    kind: str, recipe: object, windows: Sequence[Window], compute: Callable[[list[Window]], Array]
) -> Array:
    """A row per window, from `compute` only where no run has had that window with that `recipe` before.

    Each batch of new rows gets a file of its own, so runs share the cache without locks.
    """
    folder = f"{kind}/{digest(recipe)}"
    keys = [int.from_bytes(hashlib.blake2b(ascii(tuple(one)).encode(), digest_size=8).digest()) for one in windows]
    window_of = dict(zip(keys, windows, strict=True))
    rows = _stored_rows(cache_folder() / folder, set(keys))
    # Windows of like length fill a model's batches best.
    missing = sorted(window_of.keys() - rows.keys(), key=lambda key: (-len(window_of[key].text), key))
    if missing:
        log.info("Computing %s for %s contexts. An interrupted run keeps what is done.", kind, f"{len(missing):,}")
        with progress_bar(len(window_of), initial=len(rows), desc=kind, unit=" contexts") as bar:
            for batch in batched(missing, WINDOWS_PER_FILE, strict=False):
                new = {"keys": np.array(batch, np.uint64), "rows": compute([window_of[key] for key in batch])}
                rows.update(zip(batch, cached_arrays(folder, digest(batch), new.copy)["rows"], strict=True))
                bar.update(len(batch))
    return np.array([rows[key] for key in keys])


def _stored_rows(folder: Path, keys: set[int]) -> dict[int, Array]:
    rows: dict[int, Array] = {}
    for path in sorted(folder.glob("[!.]*.npz")):
        # The rows of a damaged file are computed again.
        with suppress(OSError, EOFError, ValueError, BadZipFile), path.open("rb") as file, np.load(file) as stored:
            if wanted := {key: row for row, key in enumerate(stored["keys"].tolist()) if key in keys}:
                rows.update(zip(wanted, stored["rows"][list(wanted.values())], strict=True))
    return rows
