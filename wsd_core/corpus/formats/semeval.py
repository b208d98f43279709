"""SemEval-2010 task 14: a file per word, in which an instance's id is its element's name."""

import re
from functools import partial

from wsd_core.corpus.formats.markup import place, plain_text, without_declarations
from wsd_core.corpus.formats.reading import Format, Reading, Source
from wsd_core.corpus.model import Instance, Split
from wsd_core.errors import WsdError
from wsd_core.text.tags import lemma_and_pos

_ROOT = re.compile(r"<([^\s<>/]+\.[nvar])\.(test|train)\s*>")


def _recognise(source: Source) -> bool:
    return _ROOT.search(source.markup, 0, 1000) is not None


def _read(source: Source) -> Reading:
    """The task's training text has no tags, so it is base text."""
    markup = without_declarations(source.path, source.text())
    where = partial(place, source.path, markup)
    root = _ROOT.search(markup)
    if not root or (end := markup.find(f"</{root[1]}.{root[2]}", root.end())) < 0:
        raise WsdError(f"{where(len(markup))}: the root element is never closed. Is the file cut short?")
    if markup[end:].partition(">")[2].strip():
        raise WsdError(f"{where(end)}: text follows the root element. Keep one word in each file.")
    word = root[1]
    split: Split = "test" if root[2] == "test" else "base"
    opening, target = re.compile(rf"\s*<({re.escape(word)}\.[^\s<>]+)\s*>"), _forms(word)
    instances, starts, position = [], [], root.end()
    while tag := opening.match(markup, position):
        close = markup.find(f"</{tag[1]}>", tag.end(), end)
        if close < 0 or f"<{word}." in markup[tag.end() : close]:
            raise WsdError(f"{where(tag.start(1))}: instance {tag[1]} is never closed. Add </{tag[1]}>.")
        text, head = _context(markup[tag.end() : close], target)
        instances.append(Instance(tag[1], word, text, split, head=head))
        starts.append(tag.start(1))
        position = close + len(f"</{tag[1]}>")
    if stray := markup[position:end].strip():
        raise WsdError(f"{where(position)}: found {stray[:40]!r} where an element such as <{word}.1> belongs.")
    return Reading(instances, lambda index: where(starts[index]), has_split=True)


def _forms(word: str) -> re.Pattern[str]:
    from wsd_core.text.inflection import english_forms

    forms = sorted(english_forms(*lemma_and_pos(word.lower())))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, forms))})\b", re.IGNORECASE)


def _context(markup: str, target: re.Pattern[str]) -> tuple[str, tuple[int, int] | None]:
    """Only the target's sentence is marked. Where it holds no form of the word, the analyser looks further."""
    before, marked, rest = markup.rpartition("<TargetSentence>")
    sentence, _, after = rest.partition("</TargetSentence>")
    before, sentence, after = (plain_text(part).strip() for part in (before, sentence, after))
    start = len(before) + 1 if before else 0
    text = " ".join(filter(None, (before, sentence, after)))
    found = target.search(text, start, start + len(sentence)) if marked else None
    return text, found.span() if found else None


FORMAT = Format("SemEval-2010", _recognise, _read)
