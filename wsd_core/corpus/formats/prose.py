"""Telling plain prose from the other things that a file of no known format may hold."""

import re

from wsd_core.corpus.decoding import NotTextError
from wsd_core.corpus.formats.reading import Source

_AS_TEXT = "Save it as plain text or HTML."
_CODE = (".c", ".cpp", ".css", ".h", ".ipynb", ".java", ".js", ".mjs", ".php", ".py", ".sh", ".sql", ".toml", ".yaml")
_STARTS = {
    r"\{\\rtf": f"is an RTF file. {_AS_TEXT}",
    r"(?:%.*\n\s*)*+\\documentclass": f"is LaTeX. {_AS_TEXT}",
    r'\[?\s*\{\s*"|\[\s*"[^"\n]*"\s*[,\]]': (
        'is JSON. Write an object a line, such as {"text": "..."}, and end the name with .jsonl.'
    ),
    r"\(\s*(?:ROOT|TOP)?\s*\([A-Z][\w-]*\s+\(": "holds parse trees. Save them as CoNLL-U, or as word/TAG text.",
}
_ELEMENT = re.compile(r"<([\w:.-]+)[^<>]*>")
_LISTED_WORD = re.compile(r"[\w'’-]{1,30}(?:[\t ,;]+[\d.]+)*")
_FEWEST_LINES = 30


def check_prose(source: Source) -> None:
    if reason := _objection(source):
        raise NotTextError(f"{source.path}: {reason}")


def _objection(source: Source) -> str | None:
    start = source.start
    if source.is_named(*_CODE):
        return "is named as a program's file. If it holds prose, end the name with .txt."
    if reason := next((reason for pattern, reason in _STARTS.items() if re.match(pattern, start)), None):
        return reason
    root = _ELEMENT.match(source.markup)
    if start.startswith("<?xml") or (root and (source.is_named(".xml") or "xmlns" in root[0])):
        named = f", whose first element is <{root[1]}>" if root else ""
        return f"is XML of an unknown kind{named}. Convert it to TEI or to plain text."
    lines = [line.strip() for line in start.split("\n")[:500] if line.strip()]
    if len(lines) < _FEWEST_LINES:
        return None
    if sum(map(str.isdigit, start[:5000])) > 2 * sum(map(str.isalpha, start[:5000])):
        return "holds mostly numbers, and a sense shows only in the words around it. Name a file of running text."
    # A line of Chinese or Japanese has no spaces either.
    if len({line for line in lines if _LISTED_WORD.fullmatch(line) and max(line) < "\u0e00"}) >= 0.95 * len(lines):
        return "is a list of words, and a sense shows only in the words around it. Name a file of running text."
    return None
