"""Scoring an answer file as Senseval's official scorer does."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from wsd_core.arrays import Floats
from wsd_core.corpus.keys import KeyLine, read_key
from wsd_core.evaluation.credit import earned
from wsd_core.evaluation.gold import Gold, Matched, report_if_unanswered, report_lines
from wsd_core.evaluation.scorecard import Figures, Scores, group_by_pos
from wsd_core.evaluation.sensemap import Credit, credit_at
from wsd_core.kernel import interpreted
from wsd_core.weights import Weights


def score_answers(
    answers: str | Path,
    key: str | Path,
    *,
    grain: str = "fine",
    sensemap: str | Path | None = None,
    encoding: str | None = None,
) -> Scores:
    """Precision, recall and coverage. The coarse and mixed grains need a `sensemap`."""
    gold = Gold.read(key, encoding)
    credit = credit_at(grain, sensemap, gold, encoding)
    matched = match_answers(read_key(answers, encoding), gold, answers)
    correct, attempted = earned_by_lines(matched.answers, [line.labels for line in gold.lines], credit)
    wasted = _wasted_by_word(matched.unknown + matched.repeated, gold)
    words = {}
    for word in sorted({*gold.rows_by_word, *wasted}):
        rows = gold.rows_by_word.get(word, [])
        words[word] = _figures(correct[rows].sum(), attempted[rows].sum() + wasted[word], len(rows))
    by_pos = group_by_pos(words, gold.parts_of_speech(matched.answers))
    pooled_by_pos = {pos: _pooled(group) for pos, group in by_pos.items()}
    return Scores(_pooled(words.values()), words, pooled_by_pos, matched.unknown, matched.repeated)


def match_answers(lines: Sequence[KeyLine], gold: Gold, path: str | Path) -> Matched:
    """Match an answer file to the key, and report the lines that can earn nothing."""
    matched = gold.match(lines)
    report_if_unanswered(path, matched)
    report_lines(path, matched.unknown, "answers for instances that are not in the key earn nothing")
    report_lines(path, matched.repeated, "second answers for an instance earn nothing")
    return matched


def earned_by_lines(
    answers: Sequence[KeyLine | None], tags: Sequence[Sequence[str]], credit: Credit
) -> tuple[Floats, Floats]:
    """How much of each instance is correct, and how much attempted."""
    offsets, weights, credits = [0], list[float](), list[float]()
    for answer, gold in zip(answers, tags, strict=True):
        if answer:
            given = [weight for weight in answer.weights if weight is not None]
            weights += given if len(given) == len(answer.labels) else [1.0] * len(answer.labels)
            credits += [credit(label, gold) for label in answer.labels]
        offsets.append(len(weights))
    # Every label on every line gets a number of its own, so that all rows can share one row of credits.
    numbered = Weights(np.array(offsets), np.arange(len(weights)), np.array(weights), len(weights))
    with interpreted():
        return earned(numbered, np.broadcast_to(credits, (len(answers), len(credits))))


def _wasted_by_word(lines: Sequence[KeyLine], gold: Gold) -> dict[str, float]:
    """These lines count as attempted, though they earn nothing."""
    wasted = defaultdict[str, float](float)
    _, attempted = earned_by_lines(lines, [()] * len(lines), lambda *_: 0.0)
    for line, weight in zip(lines, attempted.tolist(), strict=True):
        words = gold.words_of(line)
        wasted[words[0] if len(words) == 1 else line.word] += weight
    return wasted


def _pooled(parts: Iterable[Figures]) -> Figures:
    return _figures(*np.sum([[part["correct"], part["attempted"], part["total"]] for part in parts], axis=0))


def _figures(correct: float, attempted: float, total: float) -> Figures:
    return {
        "precision": float(correct / attempted) if attempted else 0.0,
        "recall": float(correct / total) if total else 0.0,
        "coverage": float(attempted / total) if total else 0.0,
        "correct": float(correct),
        "attempted": float(attempted),
        "total": int(total),
    }
