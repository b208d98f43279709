"""senses.html and index.html: single files that need no network."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from wsd.own_text.sense_tables import readable
from wsd.own_text.word_senses import WordSenses
from wsd_core.files import replacing

SENSES_PAGE, INDEX_PAGE = "senses.html", "index.html"
COLOURS = ("#2b7bba", "#e07b1a", "#2f9e69", "#c8447c", "#8062c9", "#b59a12", "#1aa3b0", "#a5603f")


def write_senses_page(folder: Path, word: str, language: str, found: WordSenses, **heading: object) -> None:
    data = {"word": word, "language": language, **_data(found)}
    _render(folder / SENSES_PAGE, data=data, word=word, language=language, decisive=found.marks_decided, **heading)


def write_index(folder: Path, senses: pd.DataFrame, folders: Mapping[str, str], skipped: Mapping[str, str]) -> None:
    words = list(senses.groupby("word", sort=False))
    _render(folder / INDEX_PAGE, words=words, folders=folders, skipped=skipped)


def _data(found: WordSenses) -> dict[str, object]:
    """What the scripts read. The page knows only the typical words, by their place in `words`."""
    shown = [lemma for own in found.typical for lemma in own]
    place = {lemma: number for number, lemma in enumerate(shown)}
    held = found.bags.matrix[:, shown]
    offsets, held_words = held.indptr.tolist(), held.indices.tolist()
    sense, confidence = found.decisions.sense.tolist(), found.decisions.confidence.round(4).tolist()
    files: dict[str, int] = {}
    lines = []
    for row, (instance, source, line) in enumerate(found.occurrences):
        text = instance.text or " ".join(instance.lemmas or ())
        start, end = instance.head or (0, 0)
        origin = instance.id, files.setdefault(source, len(files)), line
        parts = text[:start], text[start:end], text[end:]
        words = held_words[offsets[row] : offsets[row + 1]]
        lines.append((*origin, sense[row], confidence[row], *parts, found.marks[row], words))
    senses = [
        {
            "name": name,
            "colour": _colour(number),
            "size": sense.count(number),
            "words": [place[lemma] for lemma in found.typical[number]],
            "examples": found.examples[number],
        }
        for number, name in enumerate(found.names)
    ]
    tree = [
        branch._asdict()
        | {"word": place[branch.word], "parent": None if branch.parent is None else place[branch.parent]}
        for branch in found.branches
    ]
    lemmas = [found.bags.lemmas[lemma] for lemma in shown]
    return {"senses": senses, "tree": tree, "words": lemmas, "files": list(map(readable, files)), "lines": lines}


def _colour(sense: int) -> str:
    return COLOURS[sense % len(COLOURS)]


def _render(path: Path, **values: object) -> None:
    environment = Environment(loader=PackageLoader(__package__, "assets"), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"thousands": "{:,}".format, "percent": "{:.0%}".format}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    with replacing(path) as scratch:
        scratch.write_text(environment.get_template(path.name).render(colour=_colour, **values), encoding="utf-8")
