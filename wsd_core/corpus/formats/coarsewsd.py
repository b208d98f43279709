"""CoarseWSD-20: a folder per word, with `SPLIT.data.txt`, `SPLIT.gold.txt` and `classes_map.txt`."""

import json
from pathlib import Path

from wsd_core.corpus.decoding import read_text
from wsd_core.corpus.formats.reading import Format, Reading, Source
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError

_CLASSES = "classes_map.txt"


def _read(source: Source) -> Reading:
    """A line of data is the target's token number, a tab and the text. The gold file has a tag a line."""
    path, encoding = source.path, source.encoding
    word, part = path.resolve().parent.name, path.name.partition(".")[0]
    lines = _lines(path, encoding)
    gold = path.with_name(path.name.lower().replace(".data.", ".gold."))
    beside = tuple(file for file in (gold, path.with_name(_CLASSES)) if file.exists())
    instances: list[Instance] = []
    for (number, line), senses in zip(lines.items(), _senses(gold, len(lines), encoding), strict=True):
        offset, *tokens = line.split()
        if not (offset.isdecimal() and len(offset) < 10 and int(offset) < len(tokens)):
            raise WsdError(
                f"{path}, line {number}: starts with {offset[:20]!r}, and has {len(tokens)} tokens. "
                "Write the target's token number (from 0), a tab and the text."
            )
        start = sum(len(token) + 1 for token in tokens[: int(offset)])
        head = start, start + len(tokens[int(offset)])
        name = f"{word}.{part}.{len(instances) + 1}"
        instances.append(Instance(name, word, " ".join(tokens), "train" if senses else "test", senses, head))
    return Reading(instances, lambda index: f"{path}, line {list(lines)[index]}", files=beside)


def _lines(path: Path, encoding: str | None) -> dict[int, str]:
    lines = enumerate(read_text(path, encoding).split("\n"), 1)
    return {number: line.strip() for number, line in lines if line.strip()}


def _senses(gold: Path, count: int, encoding: str | None) -> list[tuple[str, ...]]:
    if not gold.exists():
        return [()] * count
    classes = _lines(gold, encoding).values()
    if len(classes) != count:
        raise WsdError(f"{gold}: has {len(classes):,} tags for {count:,} lines of text. Give each line one.")
    names = _class_names(gold.with_name(_CLASSES), encoding)
    return [(names.get(number, number),) for number in classes]


def _class_names(path: Path, encoding: str | None) -> dict[str, str]:
    if not path.exists():
        return {}
    try:
        return {number: str(name) for number, name in json.loads(read_text(path, encoding)).items()}
    except ValueError, AttributeError, RecursionError:
        raise WsdError(f'{path}: is no JSON object. Write it as {{"0": "NAME", ...}}.') from None


FORMAT = Format("CoarseWSD", lambda source: source.is_named(".data.txt"), _read)
