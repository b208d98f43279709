"""The table of formats. A new format is one file in this folder and one line here."""

from wsd_core.corpus import limits
from wsd_core.corpus.formats import coarsewsd, conllu, semcor_wsi, semeval, senseval, table
from wsd_core.corpus.formats.reading import Format, Reading, Source

FORMATS: tuple[Format, ...] = (
    coarsewsd.FORMAT,
    conllu.FORMAT,
    semcor_wsi.FORMAT,
    table.FORMAT,
    senseval.FORMAT,
    semeval.FORMAT,
)
"""The first that recognises a file reads it, so those that go by its name come first."""


def format_of(source: Source) -> Format | None:
    """None for plain text."""
    return next((kind for kind in FORMATS if kind.recognise(source)), None)


def read_file(source: Source, kind: Format) -> Reading:
    reading = kind.read(source)
    lengths = [max(len(one.text), sum(map(len, one.lemmas or ()))) for one in reading.instances]
    if max(lengths, default=0) > limits.MAX_CONTEXT_CHARACTERS:
        limits.check_context_length(reading.place(lengths.index(max(lengths))), max(lengths))
    return reading
