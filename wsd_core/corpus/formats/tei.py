"""TEI, and corpora built on it such as the BNC. The header gives a text's title, author and year, and is not text."""

import re
from collections.abc import Iterator

from wsd_core.corpus.formats.columns import Columns, attribute_columns
from wsd_core.corpus.formats.elements import Element, Vocabulary, paragraphs
from wsd_core.corpus.formats.markup import with_characters, without_declarations
from wsd_core.corpus.formats.reading import Format, Passage, Reading, Source
from wsd_core.errors import WsdError

_START = re.compile(r"<(?:\w+:)?(?:TEI|teiCorpus)[\s.>]|<\w+[^<>]*>\s*<teiHeader\b")
_BLOCKS = (
    "ab argument back body byline cell closer dateline div div1 div2 div3 div4 div5 div6 div7 epigraph front head item "
    "lg list opener p sp stage table text titlePart trailer u"
)
_NO_TEXT = frozenset(
    [
        "del",
        "desc",
        "facsimile",
        "figDesc",
        "formula",
        "fs",
        "fw",
        "linkGrp",
        "note",
        "rdg",
        "sourceDoc",
        "spanGrp",
        "speaker",
        "standOff",
        "surplus",
        "teiHeader",
        "TEI",
        "TEI.2",
    ]
)
_NAME_PARTS = ("forename", "surname", "roleName", "addName", "nameLink", "genName")
_AS_PRINTED, _AS_EDITED = {"sic", "abbr", "orig"}, {"corr", "expan", "reg"}
_UNIVERSAL_TAG = re.compile(r"UPosTag=(\w+)")
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_DATES = (".//creation//date", ".//sourceDesc//date", ".//publicationStmt//date")
"""When it was written counts before when its source was printed, and that before when this file was made."""


def _is_no_text(element: Element) -> bool:
    if element.tag in _AS_PRINTED and element.getparent().tag == "choice":
        return any(other.tag in _AS_EDITED for other in element.getparent())
    return element.tag in _NO_TEXT


def _analyses(element: Element) -> list[tuple[str, str | None]]:
    if element.tag not in ("w", "pc") and not (element.tag == "c" and element.attrib):
        return []
    words = [word for word in element.iterchildren("w") if word.attrib] if len(element) else []
    return [(_tag(word), word.get("lemma") or word.get("hw")) for word in words or [element]]


def _tag(word: Element) -> str:
    """Projects differ on the attribute. The BNC has CLAWS's tag in `c5`, and a coarser one in `pos`."""
    if universal := _UNIVERSAL_TAG.match(word.get("msd", "")):
        return universal[1]
    return word.get("c5") or word.get("pos") or word.get("type") or word.get("ana", "").lstrip("#")


def _columns(header: Element) -> Columns:
    said = {name: header.xpath(f"normalize-space(.//titleStmt/{name})") for name in ("title", "author")}
    for path in _DATES:
        dates = " ".join(f"{date.get('when')} {date.text}" for date in header.iterfind(path))
        # A header may list several editions.
        if years := re.findall(r"(?<!\d)\d{4}(?!\d)", dates):
            return attribute_columns(said | {"year": min(years)})
    return attribute_columns(said)


def _parsed(source: Source) -> Element:
    from lxml import etree

    # The file's DTD is gone by now, so the parser has no entity to expand or to open.
    markup = with_characters(without_declarations(source.path, source.text()))
    parser = etree.XMLParser(
        encoding="utf-8", remove_pis=True, resolve_entities=False, huge_tree=True, collect_ids=False
    )
    try:
        root = etree.fromstring(re.sub(r"\A(\s*)<\?xml[^<>]*>", r"\1", markup).encode(), parser)
    except etree.XMLSyntaxError as error:
        problem = error.msg.partition(", line")[0]
        raise WsdError(
            f"{source.path}, line {error.lineno}: is not well-formed XML ({problem}). Mend it there."
        ) from None
    for element in root.iter():
        if "}" in (name := element.tag):
            element.tag = name.rpartition("}")[2]
    for part in root.iter(*_NAME_PARTS):
        if not part.tail and part.getnext() is not None:
            part.tail = " "
    return root


def _passages(source: Source) -> Iterator[Passage]:
    root = _parsed(source)
    vocabulary = Vocabulary(frozenset(_BLOCKS.split()), {"lb", "pb", "cb", "l", "s", "space"}, _is_no_text, _analyses)
    for document in list(root.iter("TEI", "TEI.2")) or [root]:
        header = document.find("teiHeader")
        columns, name = () if header is None else _columns(header), document.get(_XML_ID) or document.get("id")
        for part in document:
            for passage in paragraphs(part, vocabulary):
                yield passage._replace(document=name, columns=columns)


FORMAT = Format(
    "TEI",
    lambda source: _START.match(source.markup) is not None,
    lambda source: Reading(passages=_passages(source)),
    holds="text",
)
