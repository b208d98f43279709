"""CoNLL-U, for those who bring their own tagger. `Sense=NAME` in a token's last column marks it as a target."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from wsd_core.corpus.decoding import lines_of
from wsd_core.corpus.formats.columns import attribute_columns
from wsd_core.corpus.formats.reading import Format, Reading, Source
from wsd_core.corpus.formats.sentences import Sentence, Token, as_passage, paragraphs
from wsd_core.corpus.keys import key_word
from wsd_core.corpus.limits import check_context_count
from wsd_core.corpus.model import Instance
from wsd_core.corpus.tables import column_name
from wsd_core.errors import WsdError
from wsd_core.text.tags import pos_letter

_FIRST_TOKEN = re.compile(r"(?:(?:#.*)?\n)*+1(?:-\d+)?(?:\t[^\t\n]+){9}$", re.MULTILINE)
_COMMENT = re.compile(r"#\s*(?:new(doc|par)\b)?\s*(?:meta::)?(?:([\w.:-]+)\s*=(.*))?")
_NO_COLUMN = re.compile(r"text|translit|sent_id$|id$|global\.")
_NUMBER = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_SENSE = re.compile(r"[|\t]Sense=([^|\t\n]*)", re.IGNORECASE)

type _Marks = dict[int, tuple[int, str]]
"""The line and the `Sense` of marked tokens, by their place among all the file's."""


def _read(source: Source) -> Reading:
    """An instance for each token that has a `Sense`, and the whole as running text."""
    path, text = source.path, source.text()
    instances, lines = [], []
    counts: Counter[str] = Counter()
    marks: _Marks = {}
    done = 0
    for sentence in paragraphs(_sentences(path, text, marks)) if _SENSE.search(text) else ():
        passage = as_passage(sentence)
        for place, token in enumerate(passage.tokens or (), done):
            if place not in marks:
                continue
            line, written = marks.pop(place)
            lemma, letter = (token.lemma or passage.text[token.start : token.end]).lower(), pos_letter(token.tag)
            word = f"{lemma}.{letter}" if letter else lemma
            counts[word] += 1
            check_context_count(path, word, counts[word])
            senses = tuple(sense for sense in written.split(",") if sense.strip("_?"))
            found = Instance(
                f"{key_word(word)}.{counts[word]}", word, passage.text, "train" if senses else "test", senses
            )
            instances.append(
                found._replace(
                    head=token[:2], document=passage.document, tokens=passage.tokens, columns=passage.columns
                )
            )
            lines.append(line)
        done += len(sentence.tokens)
    passages = map(as_passage, paragraphs(_sentences(path, text, {})))
    return Reading(instances, lambda index: f"{path}, line {lines[index]}", passages=passages)


def _sentences(path: Path, text: str, marks: _Marks) -> Iterator[Sentence]:
    """What is said beside `# newdoc` holds for the document, and any other `# name = value` for its sentence."""
    document, paragraph, done = None, 0, 0
    of_document: dict[str, str] = {}
    for is_filled, group in groupby(enumerate(map(str.strip, lines_of(text)), 1), lambda line: bool(line[1])):
        lines = list(group) if is_filled else []
        said = dict(of_document)
        for number, line in lines:
            if comment := _COMMENT.match(line):
                opened, name, value = comment.groups()
                if opened == "doc" and name in ("id", None):
                    document, paragraph = (value or "").strip() or f"{path.name}:{number}", 0
                    said = of_document = {name: value for name, value in said.items() if name not in of_document}
                elif opened == "par":
                    paragraph = number
                elif name and not _NO_COLUMN.match(name):
                    said[column_name(name)] = value
        rows = [(number, line) for number, line in lines if line[0] != "#"]
        if tokens := _tokens(path, rows, marks, done):
            yield Sentence(rows[0][0], tokens, paragraph, document, attribute_columns(said) if said else ())
            done += len(tokens)


def _tokens(path: Path, lines: list[tuple[int, str]], marks: _Marks, done: int) -> list[Token]:
    """A range such as `3-4` gives the spelling of the words that follow it. An empty node, `3.1`, has none."""
    tokens: list[Token] = []
    written, space, last = "", " ", 0
    for number, line in lines:
        fields = line.split("\t")
        if len(fields) != 10 or not (numbered := _NUMBER.fullmatch(fields[0])):
            raise WsdError(
                f"{path}, line {number}: {line[:40]!r} is no token. "
                "A token has 10 columns, separated by tabs, the first of them its number."
            )
        _, form, lemma, universal, specific, *_, misc = fields
        if numbered[2] == ".":
            continue
        if numbered[2] or int(numbered[1]) > last:
            written, space = form, "" if "SpaceAfter=No" in misc else " "
        if numbered[2]:
            last = int(numbered[3])
            continue
        if sense := misc != "_" and _SENSE.search(f"|{misc}"):
            marks[done + len(tokens)] = number, sense[1]
        # A word that is spelt out in its token, as `do` in `don't`, gets its own part of it.
        is_last = int(numbered[1]) >= last
        own = form if not is_last and written.startswith(form) and _follows(lines, number, written, form) else written
        written = written[len(own) :]
        # A marked token needs a tag, since a passage with none has no tokens.
        tag = universal if universal != "_" else specific if specific != "_" else "X" * bool(sense)
        tokens.append((own, tag, None if lemma == "_" else lemma, space if is_last else ""))
    return tokens


def _follows(lines: list[tuple[int, str]], number: int, written: str, form: str) -> bool:
    """Whether the next word's spelling comes right after this one's."""
    following = next((line.split("\t")[1:2] for place, line in lines if place > number), [])
    return bool(following) and written.startswith(form + following[0])


def has_senses(source: Source) -> bool:
    return _SENSE.search(source.text()) is not None


def _recognise(source: Source) -> bool:
    return source.is_named(".conllu") or (not source.is_table and _FIRST_TOKEN.match(source.start) is not None)


FORMAT = Format("CoNLL-U", _recognise, _read)
