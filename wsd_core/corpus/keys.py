"""Key and answer files: a line is `word instance label[/weight] ...`, and `!!` starts a comment."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.decoding import read_text
from wsd_core.errors import WsdError
from wsd_core.files import replacing


class KeyLine(NamedTuple):
    word: str
    id: str
    labels: tuple[str, ...]
    weights: tuple[float | None, ...] = ()
    """One per label, None where the line gives none. To write a line without weights, leave this empty."""
    line: int = 0


def read_key(path: Path | str, encoding: str | None = None) -> list[KeyLine]:
    """The file's lines in order, less comments and blank lines. Repeated instances are kept."""
    lines = []
    for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
        fields = line.partition("!!")[0].split()
        if not fields:
            continue
        if len(fields) == 1:
            raise WsdError(
                f"{path}, line {number}: found only {fields[0][:60]!r}. "
                "A line is `word instance label[/weight] ...`, separated by spaces."
            )
        labels = tuple(fields[2:])
        weights: tuple[float | None, ...] = (None,) * len(labels)
        if labels and "/" in line:
            labels, weights = zip(*(_weighted(label, path, number) for label in labels), strict=True)
        lines.append(KeyLine(fields[0], fields[1], labels, weights, number))
    return lines


def _weighted(field: str, path: Path | str, number: int) -> tuple[str, float | None]:
    label, slash, written = field.rpartition("/")
    if not slash:
        return field, None
    try:
        weight = float(written)
    except ValueError:
        weight = math.nan
    if not label or not 0 <= weight < math.inf:
        raise WsdError(
            f"{path}, line {number}: {field[:60]!r} is no `label/weight`. "
            "A weight is a number of at least 0, such as 0.25."
        )
    return label, weight


def merged(lines: Iterable[KeyLine]) -> tuple[tuple[str, ...], tuple[float, ...]]:
    """The tags that a gold key's lines give one instance, each once, and their weights if they are graded.

    As in the official scorers, a line's weights count only if each of its labels has one.
    """
    tags: dict[str, float] = {}
    for line in lines:
        weights = [weight for weight in line.weights if weight is not None]
        for place, label in enumerate(line.labels):
            tags.setdefault(label, weights[place] if len(weights) == len(line.labels) else 1.0)
    return tuple(tags), () if set(tags.values()) == {1.0} else tuple(tags.values())


def write_key(path: Path, lines: Iterable[KeyLine]) -> None:
    """Write lines that `read_key` reads back. A space in a word or an id becomes an underscore."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for line in lines:
            word, name = key_word(line.word), key_word(line.id)
            for field in (word, name, *line.labels):
                if field.split() != [field] or "!!" in field:
                    raise WsdError(f"A key file cannot hold {field!r}. Rename it, with no space or `!!`.")
            weights = line.weights or (None,) * len(line.labels)
            labels = map(_written, line.labels, weights, strict=False)
            print(word, name, *labels, file=file)


def key_word(name: str) -> str:
    """A word or an id as one field of a line."""
    return "_".join(name.split())


def _written(label: str, weight: float | None) -> str:
    if weight is None and "/" not in label:
        return label
    # A label's own slash would be taken for the start of a weight.
    return f"{label}/{1 if weight is None else float(weight)}"
