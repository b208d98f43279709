"""Web pages: the paragraphs that a reader sees, less menus and the like."""

import re
from collections.abc import Iterator

from wsd_core.corpus.formats.columns import attribute_columns
from wsd_core.corpus.formats.elements import Element, Vocabulary, paragraphs
from wsd_core.corpus.formats.reading import Format, Passage, Reading, Source
from wsd_core.errors import WsdError

_START = re.compile(r"<(?:html|head|body|meta|title|article|main|section|div|p|h[1-6]|ul|table)[\s>]", re.IGNORECASE)
_BLOCKS = (
    "address article blockquote body caption center dd details div dl dt fieldset figcaption figure form h1 h2 h3 h4 "
    "h5 h6 header hr li main ol p pre section summary table td th tr ul"
)
_NO_TEXT = frozenset(
    [
        "aside",
        "button",
        "footer",
        "head",
        "iframe",
        "label",
        "math",
        "nav",
        "noscript",
        "object",
        "rp",
        "rt",
        "script",
        "select",
        "style",
        "svg",
        "template",
        "textarea",
        "title",
    ]
)
_NO_TEXT_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "menu"}
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_META = {
    "title": "//head/title",
    "author": "//meta[@name='author']/@content",
    "date": "//meta[@property='article:published_time' or @name='date']/@content",
}


def _is_no_text(element: Element) -> bool:
    if element.tag in _NO_TEXT or element.get("role") in _NO_TEXT_ROLES:
        return True
    if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
        return True
    # An item that is only a link belongs to a menu, and a raised one is a footnote's mark.
    is_one_link = element.tag in ("li", "sup") and len(element) == 1 and element[0].tag == "a"
    return is_one_link and not f"{element.text or ''}{element[0].tail or ''}".strip()


def _passages(source: Source) -> Iterator[Passage]:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(source.text().encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise WsdError(f"{source.path}, line {fatal[0].line}: cannot be read as HTML ({fatal[0].message.strip()}).")
    if root is None:
        return
    # A raised number is no part of the word before it.
    for raised in root.iter("sup"):
        if "".join(raised.itertext())[:1].isdigit():
            raised.text = f" {raised.text or ''}"
    said = {name: root.xpath(f"normalize-space({path})") for name, path in _META.items()}
    columns = attribute_columns(said | {"year": said["date"][:4] if said["date"][:4].isdigit() else ""})
    for passage in paragraphs(root, Vocabulary(frozenset(_BLOCKS.split()), {"br"}, _is_no_text)):
        yield passage._replace(columns=columns)


def _recognise(source: Source) -> bool:
    is_declared = source.start[:14].lower() == "<!doctype html"
    # Markdown may start with a little HTML.
    is_tagged = not source.is_named(".md", ".markdown") and _START.match(source.markup) is not None
    return source.is_named(".html", ".htm", ".xhtml") or is_declared or is_tagged


FORMAT = Format("HTML", _recognise, lambda source: Reading(passages=_passages(source)), holds="text")
