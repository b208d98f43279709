"""The table of formats. A new format is one file in this folder and one line here."""

from wsd_core.corpus import limits
from wsd_core.corpus.formats import (
    coarsewsd,
    conllu,
    dwug,
    html,
    russe,
    semcor_wsi,
    semeval,
    senseval,
    table,
    tei,
    vertical,
    word_tag,
)
from wsd_core.corpus.formats.prose import check_prose
from wsd_core.corpus.formats.reading import Format, Reading, Source
from wsd_core.corpus.formats.sentences import with_usable_tags

FORMATS: tuple[Format, ...] = (
    coarsewsd.FORMAT,
    conllu.FORMAT,
    dwug.FORMAT,
    russe.FORMAT,
    semcor_wsi.FORMAT,
    table.FORMAT,
    senseval.FORMAT,
    semeval.FORMAT,
    tei.FORMAT,
    vertical.FORMAT,
    html.FORMAT,
    word_tag.FORMAT,
)
"""The first that recognises a file reads it, so the more particular ones come first."""


def format_of(source: Source) -> Format | None:
    """None for plain prose. Raises `NotTextError` for a file that is neither."""
    kind = next((kind for kind in FORMATS if kind.recognise(source)), None)
    if kind is None:
        check_prose(source)
    return kind


def read_file(source: Source, kind: Format) -> Reading:
    reading = kind.read(source)
    lengths = [len(one.text) for one in reading.instances]
    lengths += [sum(map(len, one.lemmas)) if one.lemmas else 0 for one in reading.instances]
    if longest := max(lengths, default=0):
        limits.check_context_length(reading.place(lengths.index(longest) % len(reading.instances)), longest)
    if reading.passages is not None:
        return reading._replace(passages=with_usable_tags(source.path, reading.passages))
    return reading
