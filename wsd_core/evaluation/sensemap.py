"""Senseval's sense hierarchy, and the credit that an answer earns at each grain."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from wsd_core.corpus.decoding import read_text
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.gold import Gold

log = logging.getLogger(__name__)

Credit = Callable[[str, Sequence[str]], float]
"""What a label earns, given an instance's gold tags."""

GRAINS = ("fine", "coarse", "mixed")


def credit_at(grain: str, sensemap: str | Path | None, gold: Gold, encoding: str | None = None) -> Credit:
    if grain not in GRAINS:
        raise WsdError(f"There is no grain named {grain}. {alternatives(grain, GRAINS)}")
    if grain == "fine":
        return lambda label, tags: float(label in tags)
    if sensemap is None:
        raise WsdError(f"The {grain} grain needs the sense hierarchy. Name its file with --sensemap.")
    hierarchy = Sensemap(Path(sensemap), encoding)
    if hierarchy.senses().isdisjoint(tag for line in gold.lines for tag in line.labels):
        log.warning("%s names none of the key's senses, so this is the fine grain.", sensemap)
    return hierarchy.coarse if grain == "coarse" else hierarchy.mixed


class Sensemap:
    """Lines are `sense [n parent [n grandparent ...]]`, where n counts the following sense's children."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self._path = path
        self._listed: dict[str, list[tuple[int, str]]] = {}
        self._lineages: dict[str, dict[str, float]] = {}
        for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
            fields = line.partition("!!")[0].split()
            if not fields:
                continue
            counts, ancestors = fields[1::2], fields[2::2]
            if len(counts) != len(ancestors) or not all(map(_is_count, counts)):
                raise WsdError(
                    f"{path}, line {number}: found {' '.join(fields)[:80]!r}. A sensemap line is a sense, "
                    "then for each ancestor its number of children and its id."
                )
            self._listed.setdefault(fields[0], list(zip(map(int, counts), ancestors, strict=True)))

    def senses(self) -> set[str]:
        return {*self._listed, *(sense for ancestors in self._listed.values() for _, sense in ancestors)}

    def coarse(self, label: str, tags: Sequence[str]) -> float:
        """1 if the label shares its root with a gold tag."""
        return float(self._root(label) in map(self._root, tags))

    def mixed(self, label: str, tags: Sequence[str]) -> float:
        """1 for a gold tag or its descendant. An ancestor earns the chance that it meant the tag."""
        shares = (1 if tag in self._lineage(label) else self._lineage(tag).get(label, 0) for tag in tags)
        return min(1.0, sum(shares))

    def _root(self, sense: str) -> str:
        return next(reversed(self._lineage(sense)))

    def _lineage(self, sense: str) -> dict[str, float]:
        """The sense and its ancestors, upwards, each with the product of 1/n on the way."""
        if sense not in self._lineages:
            lineage, top, share = {sense: 1.0}, sense, 1.0
            while ancestors := self._listed.get(top):
                for n_children, top in ancestors:
                    if top in lineage:
                        raise WsdError(f"{self._path}: {top} is its own ancestor. Remove one of those links.")
                    share = lineage[top] = share / n_children
            self._lineages[sense] = lineage
        return self._lineages[sense]


def _is_count(text: str) -> bool:
    return text.isdecimal() and len(text) < 10 and int(text) > 0
