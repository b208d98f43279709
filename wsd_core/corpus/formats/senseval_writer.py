"""A corpus as one well-formed Senseval file, and the key to its test split."""

import re
from collections import defaultdict
from pathlib import Path

from wsd_core.corpus.keys import KeyLine, write_key
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.errors import WsdError

_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# `[` could start a tag of the `[p]` kind.
_IN_TEXT = re.compile(r"[&<>\[]")
_IN_ATTRIBUTE = re.compile(r'[&<>"\t\n]')


def write_senseval(corpus: Corpus, path: Path, key: Path) -> None:
    """Training tags stand in the XML, and each instance's `split` in an attribute."""
    words: dict[str, list[Instance]] = defaultdict(list)
    for instance in _with_heads(corpus):
        words[instance.word].append(instance)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus{_attributes(lang=corpus.language)}>\n')
        for word, instances in words.items():
            file.write(f"<lexelt{_attributes(item=word)}>\n")
            file.writelines(map(_element, instances))
            file.write("</lexelt>\n")
        file.write("</corpus>\n")
    tested = [instance for instance in corpus.instances if instance.split == "test" and instance.senses]
    write_key(key, [KeyLine(instance.word, instance.id, instance.senses) for instance in tested])


def _with_heads(corpus: Corpus) -> list[Instance]:
    """The format needs every target marked, so the analyser looks for those that are not."""
    if all(instance.head for instance in corpus.instances):
        return list(corpus.instances)
    from wsd_core.corpus.contexts import split_by_word
    from wsd_core.text.analyser import analyse

    words = [word.contexts for word in split_by_word(corpus)]
    heads = {
        instance: (int(tokens.start[first + head]), int(tokens.end[first + head]))
        for contexts, tokens in zip(words, analyse(words), strict=True)
        for instance, first, head in zip(contexts.instances, tokens.offsets, tokens.heads, strict=False)
        if head >= 0
    }
    return [
        instance._replace(head=instance.head or heads.get(instance._replace(senses=())))
        for instance in corpus.instances
    ]


def _element(instance: Instance) -> str:
    tags = () if instance.split == "test" else instance.senses
    return "".join(
        [
            f"<instance{_attributes(id=instance.id, docsrc=instance.document, split=instance.split)}>\n",
            *(f"<answer{_attributes(instance=instance.id, senseid=tag)}/>\n" for tag in tags),
            f"<context>\n{_context(instance)}\n</context>\n</instance>\n",
        ]
    )


def _context(instance: Instance) -> str:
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
    for token in instance.tokens:
        form = _escaped(text[token.start : token.end], _IN_TEXT)
        word = f"<wf{_attributes(pos=token.tag, lemma=token.lemma)}>{form}</wf>"
        words.append(
            "<head>" * (token.start <= start < token.end) + word + "</head>" * (token.start < end <= token.end)
        )
    return " ".join(words)


def _attributes(**values: str | None) -> str:
    return "".join(f' {name}="{_escaped(value, _IN_ATTRIBUTE)}"' for name, value in values.items() if value is not None)


def _escaped(text: str, special: re.Pattern[str]) -> str:
    """XML cannot hold most control characters, even as references, so they become spaces."""
    return special.sub(_reference, _ILLEGAL.sub(" ", text))


def _reference(character: re.Match[str]) -> str:
    return _NAMED.get(character[0]) or f"&#{ord(character[0])};"
