"""Scoring a file of senses as Senseval's official scorer does, at each grain of its sense hierarchy."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from wsd_core.corpus.decoding import read_text
from wsd_core.corpus.keys import KeyLine, read_key
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.gold import Gold, Matched, report_if_unanswered, report_lines
from wsd_core.evaluation.measures import OF_ANSWERS
from wsd_core.evaluation.outcome import earned, weights_of
from wsd_core.evaluation.scorecard import Scores, Tally
from wsd_core.kernel import interpreted

log = logging.getLogger(__name__)

type Credit = Callable[[str, Sequence[str]], float]
"""What a label earns, given an instance's gold tags."""

GRAINS = ("fine", "coarse", "mixed")


def score_answers(
    answers: str | Path,
    key: str | Path,
    *,
    grain: str = "fine",
    sensemap: str | Path | None = None,
    encoding: str | None = None,
) -> Scores:
    """Score a file of senses, as the official Senseval program does.

    Args:
        answers: A file with lines of the form `word instance sense[/weight] ...`.
        key: The gold senses, in the same format. An instance's several senses are alternatives.
        grain: How close to a gold sense an answer must be: `fine`, `coarse` or `mixed`.
        sensemap: The sense hierarchy, which the coarse and mixed grains need.
        encoding: The files' encoding, if it is not UTF-8.

    Returns:
        Precision, recall and coverage with their counts: over all words, by word and by part of speech.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("gold.key").write_text("bank.n 1 money\\nbank.n 2 river\\n")
        >>> _ = Path("answers.key").write_text("bank.n 1 money\\n")
        >>> scores = score_answers("answers.key", "gold.key")
        >>> scores["precision"], scores["recall"]
        (1.0, 0.5)
    """
    gold = Gold.read(key, encoding)
    credit = credit_at(grain, sensemap, gold, encoding)
    matched = match_answers(read_key(answers, encoding), gold, answers)
    if grain == "fine" and gold.knows_no_label(matched.answers):
        log.warning("None of the labels in %s is a sense of %s. If they are clusters, add --clusters.", answers, key)
    # These lines count as attempted, though they are about no instance and earn nothing.
    wasted = matched.unknown + matched.repeated
    rows = {word: [*own] for word, own in gold.rows_by_word.items()}
    for row, line in enumerate(wasted, len(gold.lines)):
        words = gold.words_of(line)
        rows.setdefault(words[0] if len(words) == 1 else line.word, []).append(row)
    tally = tally_answers(
        [*matched.answers, *wasted], [line.labels for line in gold.lines] + [()] * len(wasted), credit
    )
    pos = gold.parts_of_speech(matched.answers)
    return Scores.of(
        tally.grouped(rows[word] for word in sorted(rows)),
        {word: pos.get(word) for word in sorted(rows)},
        OF_ANSWERS,
        ("correct", "attempted"),
        unknown=matched.unknown,
        repeated=matched.repeated,
    )


def match_answers(lines: Sequence[KeyLine], gold: Gold, path: str | Path) -> Matched:
    """Match an answer file to the key, and report the lines that can earn nothing."""
    matched = gold.match(lines)
    report_if_unanswered(path, matched)
    report_lines(path, matched.unknown, "answers for instances that are not in the key earn nothing")
    report_lines(path, matched.repeated, "second answers for an instance earn nothing")
    return matched


def tally_answers(answers: Sequence[KeyLine | None], tags: Sequence[Sequence[str]], credit: Credit) -> Tally:
    """How much of each instance is correct, and how much attempted."""
    labels = [line.labels if line else () for line in answers]
    credits = [credit(label, gold) for row, gold in zip(labels, tags, strict=True) for label in row]
    weights = weights_of(labels, [line.weights if line else () for line in answers])
    # Every label on every line gets a number of its own, so that all rows can share one row of credits.
    weights = weights._replace(labels=np.arange(len(credits)), n_labels=len(credits))
    with interpreted():
        correct, attempted = earned(weights, np.broadcast_to(credits, (len(answers), len(credits))))
    return Tally({"correct": correct, "attempted": attempted}, np.array([bool(gold) for gold in tags], dtype=int))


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
