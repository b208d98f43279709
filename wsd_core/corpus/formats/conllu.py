"""CoNLL-U, for those who bring their own tagger. `Sense=NAME` in a token's last column tags it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, starmap
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.decoding import lines_of
from wsd_core.corpus.formats.reading import Format, Passage, Reading, Source, joined_tokens
from wsd_core.corpus.keys import key_word
from wsd_core.corpus.limits import check_context_count
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError
from wsd_core.text.tags import lemma_and_pos

_POS_LETTERS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_POS_LETTERS |= {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_MARKER = re.compile(r"#\s*new(doc|par)\b(?:\s+id\s*=(.*))?")
_SKIPPED_ID = re.compile(r"\d+[-.]\d+")
_SENSE = re.compile(r"(?:^|\|)Sense=([^|]*)", re.IGNORECASE)
_LONGEST_PARAGRAPH = 500
"""In tokens. A longer paragraph is read sentence by sentence."""


class _Token(NamedTuple):
    line: int
    form: str
    lemma: str | None
    tag: str
    sense: str | None


class _Sentence(NamedTuple):
    document: str | None
    paragraph: int
    tokens: list[_Token]


def _read(source: Source) -> Reading:
    """An instance for each token whose lemma is among `targets`, or else for each that has a `Sense`.

    Where neither marks any, every context is an instance of `word`, as in a table without that column.
    """
    path, targets, word = source.path, source.targets, source.word
    contexts = list(_contexts(_sentences(path, source.text())))
    wanted = {lemma_and_pos(target.lower()): target for target in targets}
    is_marked = bool(targets) or any(token.sense is not None for _, tokens in contexts for token in tokens)
    instances, lines = [], []
    counts: Counter[str] = Counter()
    for document, tokens in contexts:
        found = _targets(tokens, wanted) if is_marked or word is None else [(None, word)]
        if not found:
            continue
        context, _, tagged, *_ = _passage(document, tokens)
        assert tagged
        for index, target in found:
            counts[target] += 1
            check_context_count(path, target, counts[target])
            token = tokens[index or 0]
            senses = tuple(sense for sense in (token.sense or "").split(",") if sense.strip("_?"))
            head = None if index is None else (tagged[index].start, tagged[index].end)
            name = f"{key_word(target)}.{counts[target]}"
            instances.append(
                Instance(name, target, context, "train" if senses else "test", senses, head, document, tokens=tagged)
            )
            lines.append(token.line)
    return Reading(instances, lambda index: f"{path}, line {lines[index]}", passages=starmap(_passage, contexts))


def _passage(document: str | None, tokens: list[_Token]) -> Passage:
    lines, forms, lemmas, tags, _ = zip(*tokens, strict=True)
    text, tagged = joined_tokens(forms, tags, lemmas)
    return Passage(text, lines[0], tagged, document)


def _targets(tokens: list[_Token], wanted: dict[tuple[str, str | None], str]) -> list[tuple[int | None, str]]:
    found: list[tuple[int | None, str]] = []
    for index, token in enumerate(tokens):
        lemma = (token.lemma or token.form).lower()
        letter = _POS_LETTERS.get(token.tag) or _POS_LETTERS.get(token.tag[:2])
        if target := wanted.get((lemma, letter)) or wanted.get((lemma, None)):
            found.append((index, target))
        elif not wanted and token.sense is not None:
            found.append((index, f"{lemma}.{letter}" if letter else lemma))
    return found


def _contexts(sentences: Iterator[_Sentence]) -> Iterator[tuple[str | None, list[_Token]]]:
    """Paragraphs where `# newpar` marks them, else sentences."""
    for (document, number), group in groupby(sentences, lambda sentence: sentence[:2]):
        parts = [sentence.tokens for sentence in group]
        if number and sum(map(len, parts)) <= _LONGEST_PARAGRAPH:
            parts = [[token for part in parts for token in part]]
        yield from ((document, part) for part in parts)


def _sentences(path: Path, text: str) -> Iterator[_Sentence]:
    sentence = _Sentence(None, 0, [])
    for number, line in enumerate(map(str.strip, lines_of(text + "\n\n")), 1):
        if not line and sentence.tokens:
            yield sentence
            sentence = sentence._replace(tokens=[])
        elif marker := _MARKER.match(line):
            if marker[1] == "doc":
                document = (marker[2] or "").strip() or f"{path.name}:{number}"
                sentence = sentence._replace(document=document, paragraph=0)
            else:
                sentence = sentence._replace(paragraph=number)
        elif line and not line.startswith("#"):
            fields = line.split("\t")
            if len(fields) != 10 or not (fields[0].isdecimal() or _SKIPPED_ID.fullmatch(fields[0])):
                raise WsdError(
                    f"{path}, line {number}: {line[:40]!r} is no token. "
                    "A token has 10 columns, separated by tabs, the first of them its number."
                )
            if fields[0].isdecimal():
                sentence.tokens.append(_token(number, fields))


def _token(line: int, fields: list[str]) -> _Token:
    _, form, lemma, universal, specific = fields[:5]
    tag = universal if universal != "_" else specific if specific != "_" else "X"
    sense = _SENSE.search(fields[9])
    return _Token(line, form, None if lemma == "_" else lemma, tag, sense[1] if sense else None)


FORMAT = Format("CoNLL-U", lambda source: source.is_named(".conllu"), _read)
