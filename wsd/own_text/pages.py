"""senses.html and index.html: single files that need no network. The scripts in assets/ draw them."""

import hashlib
import json
from collections.abc import Mapping
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from wsd.own_text.word_senses import WordSenses
from wsd_core.files import replacing

SENSES_PAGE, INDEX_PAGE = "senses.html", "index.html"
N_COLOURS = 8
"""As in page.css."""
MOST_GROUPS_IN_INDEX = 12

_PROPER_NAME = -2
"""As in lines.js, where -1 is no sense."""
_NOT_METADATA = ("id", "word", "sense", "confidence", "source", "line", "target_start", "target_end", "text", "is_name")


def write_senses_page(
    folder: Path,
    word: str,
    language: str,
    found: WordSenses,
    lines: pd.DataFrame,
    *,
    by: str | None = None,
    change: Mapping[str, float] | None = None,
    duplicates: int = 0,
    **heading: object,
) -> None:
    """`lines` is the word's table of occurrences, and `by` the column of it whose values are the groups."""
    shown = list(dict.fromkeys(chain.from_iterable(found.typical)))
    place: dict[int | None, int] = {lemma: number for number, lemma in enumerate(shown)}
    held = found.bags.matrix[:, shown]
    held_words = held.indices.tolist()
    sense = pd.Index(found.names).get_indexer(pd.Index(lines["sense"]))
    sense[lines["is_name"].to_numpy()] = _PROPER_NAME
    metadata = sorted((name for name in lines.columns if name not in _NOT_METADATA), key=lambda name: name != by)
    data = {
        "word": word,
        "language": language,
        "colours": N_COLOURS,
        # The page knows only the typical words, by their place in this list.
        "words": [found.bags.lemmas[lemma] for lemma in shown],
        "senses": [
            {
                "name": name,
                "words": [place[lemma] for lemma in typical],
                "examples": examples,
                "substitutes": substitutes,
            }
            for name, typical, examples, substitutes in zip(
                found.names, found.typical, found.examples, found.substitutes, strict=True
            )
        ],
        "tree": [
            branch._asdict() | {"word": place[branch.word], "parent": place.get(branch.parent)}
            for branch in found.branches
        ],
        "lines": {
            **{name.removeprefix("target_"): _listed(lines[name]) for name in ("target_start", "target_end")},
            **{name: _listed(lines[name]) for name in ("id", "line", "text")},
            "sense": sense.tolist(),
            "confidence": lines["confidence"].round(4).tolist(),
            "marks": [list(chain.from_iterable(spans)) for spans in found.marks],
            "words": [held_words[start:stop] for start, stop in pairwise(held.indptr.tolist())],
        },
        "by": by,
        "columns": [_coded(lines[name]) for name in metadata],
        "source": _coded(lines["source"]),
    }
    # Edits are kept under this key, so they stay with these very lines and senses, wherever the file is moved.
    edited = word, found.names, sense.tolist(), lines["text"].tolist()
    key = hashlib.sha256(json.dumps(edited).encode()).hexdigest()[:24]
    details = {"key": key, "decisive": found.marks_decided, "change": change, "duplicates": duplicates}
    _render(folder / SENSES_PAGE, data=data, **details, **heading)


def write_index(
    folder: Path,
    senses: pd.DataFrame,
    folders: Mapping[str, str],
    skipped: Mapping[str, str],
    *,
    by: str | None = None,
    groups: pd.DataFrame | None = None,
    changes: pd.DataFrame | None = None,
) -> None:
    """With `changes`, the words whose senses differ most between the `groups` come first."""
    senses = senses.assign(number=senses.groupby("word").cumcount())
    entries: dict[Any, dict[Any, Any]] = {
        word: {"word": word, "senses": rows.to_dict("records"), "groups": {}}
        for word, rows in senses.groupby("word", sort=False)
    }
    if groups is not None and changes is not None:
        for word, rows in groups.merge(senses[["word", "sense", "number"]]).groupby("word"):
            if rows["group"].nunique() <= MOST_GROUPS_IN_INDEX:
                entries[word]["groups"] = {
                    group: own.to_dict("records") for group, own in rows.groupby("group", sort=False)
                }
        ranked = changes.sort_values("distance", ascending=False, kind="stable").set_index("word")
        entries = {word: entries[word] | row.to_dict() for word, row in ranked.iterrows()}
    _render(folder / INDEX_PAGE, entries=entries.values(), folders=folders, skipped=skipped, by=by)


def _listed(column: pd.Series) -> list[object]:
    return column.astype(object).where(column.notna(), None).tolist()


def _coded(column: pd.Series) -> dict[str, object]:
    """Each value once, in order, and each row's place among them. Numbers sort as numbers, even if they are text."""
    codes, values = pd.factorize(column.astype("str"), sort=True, use_na_sentinel=False)
    order = pd.to_numeric(values.to_series(), errors="coerce").to_numpy(dtype=float).argsort(kind="stable")
    return {"name": column.name, "values": _listed(pd.Series(values[order])), "codes": order.argsort()[codes].tolist()}


def _render(path: Path, **values: object) -> None:
    environment = Environment(loader=PackageLoader(__package__, "assets"), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"thousands": "{:,}".format, "percent": "{:.0%}".format, "p_value": "{:.2g}".format}
    environment.globals["colour"] = lambda sense: f"colour-{sense % N_COLOURS}"
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    with replacing(path) as scratch:
        scratch.write_text(environment.get_template(path.name).render(**values), encoding="utf-8")
