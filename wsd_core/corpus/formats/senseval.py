"""Senseval lexical-sample files, plain or tagged with `<wf pos=...>`. They are written well-formed, with a key."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, repeat
from pathlib import Path

from wsd_core.corpus.formats.columns import names_in, tells_the_tag, typed_columns
from wsd_core.corpus.formats.markup import VALUE, attributes, place, plain_text, unescape, without_declarations
from wsd_core.corpus.formats.reading import Format, Malformed, Reading, Source, Writer, has_pos
from wsd_core.corpus.formats.sentences import joined_tokens
from wsd_core.corpus.keys import KeyLine, write_key
from wsd_core.corpus.limits import check_context_count
from wsd_core.corpus.model import SPLITS, Corpus, Instance
from wsd_core.errors import WsdError
from wsd_core.text.tags import TaggedToken

_CORPUS = re.compile(r"<corpus\b([^<>]*)>")
_LEXELT = re.compile(r"<lexelt\b([^<>]*)>")
_INSTANCE = re.compile(r"<instance\b")
_ANSWER = re.compile(rf"<answer\b[^<>]*\ssenseid{VALUE}")
_CONTEXT = re.compile(r"<context\b[^<>]*>")
_HEAD = re.compile(r"<head\b[^<>]*>")
_TOKEN = re.compile(r"<(wf\b[^<>]*)>([^<]*)</wf>|<[^<>]*>|([^\s<]+)")
_NUMBERED_SENTENCE = re.compile(r"(bnc_\w{3}|\w+\.(?:mrg|cmb))_\d+")
_OWN_ATTRIBUTES = ("id", "docsrc", "split")
_PLACEHOLDERS = ("", "?", "???", "NOTAG")
_LANGUAGES = {
    "english": "en",
    "sp": "es",
    "spanish": "es",
    "catalan": "ca",
    "italian": "it",
    "romanian": "ro",
    "swedish": "sv",
}

type _Context = tuple[str, tuple[int, int], tuple[TaggedToken, ...] | None]


def _recognise(source: Source) -> bool:
    return "<instance" in source.markup and ("<lexelt" in source.markup or "<context" in source.markup)


def _read(source: Source) -> Reading:
    """Read the target words of one part of speech, or all of them."""
    path, markup = source.path, without_declarations(source.path, source.text())
    instances, starts, said = [], [], []
    for word, start, end in _elements(path, markup, source.pos):
        tag, _, content = markup[start:end].partition(">")
        names = attributes(tag)
        said.append(names)
        try:
            instances.append(_instance(word, names, content))
        except Malformed as fault:
            name = f"instance {names['id']}" if names.get("id") else "an instance"
            raise WsdError(f"{place(path, markup, start)}: {name} {fault}") from None
        starts.append(start)
    if others := [name for name in names_in(said) if name not in _OWN_ATTRIBUTES and not tells_the_tag(name, True)]:
        instances = [one._replace(columns=own) for one, own in zip(instances, typed_columns(said, others), strict=True)]
    has_split = any("split" in names for names in said)
    return Reading(instances, lambda index: place(path, markup, starts[index]), has_split, _language(markup))


def _language(markup: str) -> str | None:
    root = _CORPUS.search(markup, 0, 2**16)
    name = attributes(root[1]).get("lang", "").lower() if root else ""
    return _LANGUAGES.get(name, name if len(name) == 2 else None)


def _elements(path: Path, markup: str, pos: str | None) -> Iterator[tuple[str, int, int]]:
    """Each wanted instance's word, and its span up to the next instance."""

    def fault(position: int, message: str) -> WsdError:
        return WsdError(f"{place(path, markup, position)}: {message}")

    lexelts = list(_LEXELT.finditer(markup))
    bounds = [*(lexelt.start() for lexelt in lexelts), len(markup)]
    if stray := _INSTANCE.search(markup, 0, bounds[0]):
        raise fault(stray.start(), 'an instance stands outside any <lexelt>. Add <lexelt item="WORD">.')
    if _CORPUS.search(markup, 0, bounds[0]) and markup.rfind("</corpus") < max(bounds[:-1], default=0):
        raise fault(len(markup), "the file ends without </corpus>. Is it cut short?")
    for lexelt, end in zip(lexelts, bounds[1:], strict=True):
        word = attributes(lexelt[1]).get("item", "").strip()
        if not word:
            raise fault(lexelt.start(), 'a <lexelt> names no word. Write <lexelt item="WORD">.')
        close = markup.rfind("</lexelt", lexelt.end(), end)
        if close < 0:
            raise fault(end, f"<lexelt> {word} ends without </lexelt>. Is the file cut short?")
        if stray := _CONTEXT.search(markup, close, end):
            raise fault(stray.start(), 'an instance stands outside any <lexelt>. Add <lexelt item="WORD">.')
        if has_pos(word, pos):
            starts = [*(tag.end() for tag in _INSTANCE.finditer(markup, lexelt.end(), close)), close]
            check_context_count(path, word, len(starts) - 1)
            if stray := _CONTEXT.search(markup, lexelt.end(), starts[0]):
                raise fault(stray.start(), 'a <context> stands outside any instance. Add <instance id="ID">.')
            yield from zip(repeat(word), starts, starts[1:], strict=False)


def _instance(word: str, names: dict[str, str], content: str) -> Instance:
    if not names.get("id"):
        raise Malformed('has no id. Write <instance id="ID">.')
    opening = _CONTEXT.search(content)
    close = content.rfind("</context")
    if not opening or close < opening.end():
        raise Malformed("has no <context> ... </context>. Add its text, or remove the instance.")
    context = content[opening.end() : close]
    if "context>" in context:
        raise Malformed("has two contexts. Give each an <instance> of its own.")
    if "</lexelt" in content[close:]:
        raise Malformed('is followed by instances outside any <lexelt>. Add <lexelt item="WORD">.')
    text, head, tokens = _context(context)
    answers = _ANSWER.findall(content[: opening.start()] + content[close:])
    senses = _senses(tuple(answers))
    split = names.get("split", "train" if senses else "test")
    if split not in SPLITS:
        raise Malformed(f"has the split {split!r}. Use train, test or base.")
    return Instance(names["id"], word, text, split, senses, head, _document(names.get("docsrc")), None, tokens)


@lru_cache(maxsize=2**12)
def _senses(answers: tuple[str, ...]) -> tuple[str, ...]:
    tags = (unescape(answer.strip()) for answer in answers)
    return tuple(dict.fromkeys(tag for tag in tags if tag not in _PLACEHOLDERS))


def _document(source: str | None) -> str | None:
    """Senseval-2 adds the sentence's number to the document's name. Senseval-3 names only its corpus."""
    if not source or source == "BNC":
        return None
    numbered = _NUMBERED_SENTENCE.fullmatch(source)
    return numbered[1] if numbered else source


def _context(markup: str) -> _Context:
    """The text, the first <head>'s span in it, and the tagged tokens if there are any."""
    opening = _HEAD.search(markup)
    if not opening:
        raise Malformed("has no <head>. Mark the target word, or remove the instance.")
    target, closed, after = markup[opening.end() :].partition("</head>")
    if not closed:
        raise Malformed("has a <head> without </head>. Close it after the target word.")
    before = markup[: opening.start()]
    if "<wf" in target:
        return _tagged_context(before, target, after)
    # Senseval-2 lost the space after many a </head>.
    gap = " " if after[:1].isalnum() else ""
    before, target, after = plain_text(before.lstrip()), plain_text(target), plain_text(after.rstrip())
    if not target.strip():
        raise Malformed("has an empty <head>. Put the target word in it.")
    start = len(before) + len(target) - len(target.lstrip())
    return f"{before}{target}{gap}{after}", (start, start + len(target.strip())), None


def _tagged_context(before: str, target: str, after: str) -> _Context:
    words = _words(before)
    first = len(words)
    words += _words(target)
    last = len(words) - 1
    words += _words(after)
    descriptions, forms = zip(*words, strict=True)
    tags, lemmas = zip(*map(_tag_and_lemma, descriptions), strict=True)
    text, tokens = joined_tokens(list(map(unescape, forms)), tags, lemmas)
    return text, (tokens[first].start, tokens[last].end), tokens


def _words(markup: str) -> list[tuple[str, str]]:
    """Each token's <wf> tag and form. The taggers left a few words outside any, and their tag is empty."""
    words = [(tag, form or bare) for tag, form, bare in _TOKEN.findall(markup) if tag or bare]
    if sum(1 for tag, _ in words if tag) != markup.count("<wf"):
        raise Malformed('has a broken <wf>. Write each token as <wf pos="TAG">word</wf>.')
    return words


@lru_cache(maxsize=2**16)
def _tag_and_lemma(description: str) -> tuple[str, str | None]:
    names = attributes(description)
    return names.get("pos", "X"), names.get("lemma")


_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# `[` could start a tag of the `[p]` kind.
_IN_TEXT = re.compile(r"[&<>\[]")
_IN_ATTRIBUTE = re.compile(r'[&<>"\t\n]')


def _write(corpus: Corpus, paths: Sequence[Path], lemmas: bool) -> None:
    """Training tags stand in the XML, and each instance's `split` in an attribute."""
    path, key = paths
    words: dict[str, list[Instance]] = defaultdict(list)
    for instance in _with_heads(corpus):
        words[instance.word].append(instance)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus{_written(lang=corpus.language)}>\n')
        for word, instances in words.items():
            file.write(f"<lexelt{_written(item=word)}>\n")
            file.writelines(map(_element, instances))
            file.write("</lexelt>\n")
        file.write("</corpus>\n")
    tested = [instance for instance in corpus.instances if instance.split == "test" and instance.senses]
    write_key(key, [KeyLine(instance.word, instance.id, instance.senses, instance.weights) for instance in tested])


def _with_heads(corpus: Corpus) -> Sequence[Instance]:
    """The format needs every target marked, so the analyser looks for those that are not."""
    if all(instance.head for instance in corpus.instances):
        return corpus.instances
    from wsd_core.corpus.analysed import target_spans

    spans = zip(corpus.instances, target_spans(corpus), strict=True)
    return [instance._replace(head=instance.head or span) for instance, span in spans]


def _element(instance: Instance) -> str:
    tags = () if instance.split == "test" else instance.senses
    own = {"id": instance.id, "docsrc": instance.document, "split": instance.split}
    others = {_xml_name(name): "" if cell is None else str(cell) for name, cell in instance.columns}
    return "".join(
        [
            f"<instance{_written(**own | others | own)}>\n",
            *(f"<answer{_written(instance=instance.id, senseid=tag)}/>\n" for tag in tags),
            f"<context>\n{_marked_up(instance)}\n</context>\n</instance>\n",
        ]
    )


def _marked_up(instance: Instance) -> str:
    text = instance.text
    if instance.head is None:
        raise WsdError(
            f"Instance {instance.id} has no {instance.word} in its text, and Senseval XML must mark one. "
            "Give its `target_start` and `target_end`, or export a table."
        )
    start, end = instance.head
    if instance.tokens is None:
        before, target, after = (_escaped(part, _IN_TEXT) for part in (text[:start], text[start:end], text[end:]))
        # The reader trims a context, and parts a letter from </head>. It leaves a reference alone.
        before = re.sub(r"\A\s", _reference, before)
        after = re.sub(r"\A\w|\s\Z", _reference, after)
        return f"{before}<head>{target}</head>{after}"
    words = []
    # The words of a contraction share a span, which the text holds once.
    for token in (next(sharing) for _, sharing in groupby(instance.tokens, lambda token: token[:2])):
        form = _escaped(text[token.start : token.end], _IN_TEXT)
        word = f"<wf{_written(pos=token.tag, lemma=token.lemma)}>{form}</wf>"
        words.append(
            "<head>" * (token.start <= start < token.end) + word + "</head>" * (token.start < end <= token.end)
        )
    return " ".join(words)


def _xml_name(column: str) -> str:
    return re.sub(r"[^\w.-]|^(?=[\d.-])", "_", column)


def _written(**values: str | None) -> str:
    return "".join(f' {name}="{_escaped(value, _IN_ATTRIBUTE)}"' for name, value in values.items() if value is not None)


def _escaped(text: str, special: re.Pattern[str]) -> str:
    """XML cannot hold most control characters, even as references, so they become spaces."""
    return special.sub(_reference, _ILLEGAL.sub(" ", text))


def _reference(character: re.Match[str]) -> str:
    return _NAMED.get(character[0]) or f"&#{ord(character[0])};"


FORMAT = Format("Senseval", _recognise, _read, Writer((".xml",), _write, beside=(".key",)))
