"""Near-XML as plain text.

Senseval's official files are not well-formed (no root, bare `&`, undeclared entities), so no XML parser reads
them. Entities come from a fixed table, and from the short texts that a file declares. No other file is opened.
"""

import re
import sys
import unicodedata
from functools import lru_cache
from html.entities import html5
from pathlib import Path

from wsd_core.corpus.limits import check_file_size
from wsd_core.errors import WsdError

_GREEK_NAMES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_GREEK = {f"{name}gr": chr(ord("α") + number) for number, name in enumerate(_GREEK_NAMES.split())}
_BNC_ENTITIES = {"bquo": "“", "equo": "”", "rehy": "-", "ft": "′", "ins": "″", **_GREEK}
_BNC_ELEMENTS = (
    "p|hi|head|pb|lb|ptr|div[1-4]?|caption|item|u|gap|l|label|corr|reg|unclear|quote|pause|list|loc|shift|"
    "poem|sic|vocal|note|spkr|sp|stage|bibl|trunc|salute|fj|event|align"
)
_ENTITY = re.compile(r"&(#?\w{1,32});", re.ASCII)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_BRACKET_TAG = re.compile(rf"\[/?(?:{_BNC_ELEMENTS})\]")
VALUE = r"""\s*=\s*["']?((?<=")[^"]*|(?<=')[^']*|[^\s"'>]*?(?=\s|/?>|$))"""
"""An attribute's value: in either kind of quotes, or in none."""
_ATTRIBUTE = re.compile(rf"\s([\w:.-]+){VALUE}")
_UNPARSED = re.compile(r"<!(?:--.*?(-->|\Z)|\[CDATA\[(.*?)(\]\]>|\Z))", re.DOTALL)
_DOCTYPE = (
    r"""<!(?:DOCTYPE|doctype)(?:"[^"]*"|'[^']*'|[^\[>"'])*+"""
    r"""(?:\[(?P<subset>(?:<!--.*?-->|"[^"]*"|'[^']*'|[^\]])*+)\]\s*)?>"""
)
_PROLOG = re.compile(rf"(?:\s|<\?.*?>|<!--.*?-->)*+(?P<doctype>{_DOCTYPE})?(?:\s|<\?.*?>|<!--.*?-->)*+", re.DOTALL)
_DECLARED = re.compile(r"""<!--.*?-->|<!ENTITY\s+(\w+)\s+(?:"([^"]*)"|'([^']*)')""", re.DOTALL)
_LONGEST_ENTITY = 1000


def place(path: Path, markup: str, position: int) -> str:
    return f"{path}, line {markup.count('\n', 0, position) + 1}"


def plain_text(markup: str) -> str:
    """Drop tags, including the BNC's `[p]` kind, and resolve entities."""
    if "<" in markup:
        markup = _TAG.sub(_word_break, markup)
    if "[" in markup:
        markup = _BRACKET_TAG.sub(_word_break, markup)
    return unescape(markup)


def _word_break(tag: re.Match[str]) -> str:
    """A space where dropping the tag would glue two words together."""
    before, after = tag.string[tag.start() - 1 : tag.start()], tag.string[tag.end() : tag.end() + 1]
    return " " if before.strip() and after.isalnum() else ""


def unescape(text: str) -> str:
    if "&" not in text:
        return text
    pieces = _ENTITY.split(text)
    pieces[1::2] = map(_character, pieces[1::2])
    plain = "".join(pieces)
    # A numbered reference may be the accent of the letter before it.
    return unicodedata.normalize("NFC", plain) if "&#" in text else plain


@lru_cache(maxsize=4096)
def _character(entity: str) -> str:
    """An unknown entity becomes a space, so that its name is not taken for a word."""
    if not entity.startswith("#"):
        return html5.get(f"{entity};") or _BNC_ENTITIES.get(entity.lower(), " ")
    try:
        code = int(entity[2:], 16) if entity[1] in "xX" else int(entity[1:])
    except ValueError:
        return " "
    return chr(code) if 0 < code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else " "


def attributes(tag: str) -> dict[str, str]:
    """The attributes in what follows a tag's name."""
    values = dict(_ATTRIBUTE.findall(tag))
    return {name: unescape(value) for name, value in values.items()} if "&" in tag else values


def with_characters(markup: str) -> str:
    """With each entity as a character's number, which an XML parser knows without any DTD."""
    return _ENTITY.sub(lambda entity: "".join(f"&#{ord(one)};" for one in _character(entity[1])), markup)


def after_prolog(markup: str) -> str:
    """How the markup goes on after its XML declaration, DTD and first comments."""
    start = prolog.end() if (prolog := _PROLOG.match(markup)) else 0
    return markup[start : start + 2**16]


def _without_dtd(path: Path, markup: str) -> str:
    prolog = _PROLOG.match(markup)
    if not prolog or not prolog["doctype"]:
        return markup
    texts: dict[str, str] = {}

    def expanded(text: str) -> str:
        check_file_size(path, sum(len(texts.get(name, "")) for name in _ENTITY.findall(text)))
        return _ENTITY.sub(lambda entity: texts.get(entity[1], entity[0]), text)

    for name, double, single in _DECLARED.findall(prolog["subset"] or ""):
        # Senseval's own DTD only echoes each name, as in `[eacute]`.
        if name and (double or single) != f"[{name}]" and name not in ("amp", "lt", "gt", "quot", "apos"):
            text = expanded(double or single).replace("\n", " ")
            texts.setdefault(name, text if len(text) <= _LONGEST_ENTITY else " ")
    before, after = markup[: prolog.start("doctype")], markup[prolog.end("doctype") :]
    return before + "\n" * prolog["doctype"].count("\n") + (expanded(after) if texts else after)


def without_declarations(path: Path, markup: str) -> str:
    """Drop the DTD and comments, and turn CDATA into ordinary text. Every line keeps its number."""

    markup = _without_dtd(path, markup)

    def parsed(section: re.Match[str]) -> str:
        if section[1]:
            return "\n" * section[0].count("\n")
        if section[3]:
            return section[2].replace("&", "&amp;").replace("<", "&lt;")
        raise WsdError(f"{place(path, markup, section.start())}: a comment or CDATA section is never closed. Close it.")

    return _UNPARSED.sub(parsed, markup)
