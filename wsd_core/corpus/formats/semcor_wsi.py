"""SemCor-WSI: a table whose word is `lemma` with `pos`, and whose tag is `lexsn`. All of it is for testing."""

from dataclasses import replace

from wsd_core.corpus.formats.reading import Format, Reading, Source
from wsd_core.corpus.formats.table import read_rows
from wsd_core.text.tags import pos_letter

_COLUMNS = {"sentence", "lemma", "pos", "lexsn", "position"}


def _as_ours(row: dict[str, object]) -> dict[str, object]:
    """`wnsn` is left behind, since it gives the tag away."""
    lemma, letter = str(row.get("lemma") or "").strip(), pos_letter(str(row.get("pos")).strip())
    return {
        "word": f"{lemma}.{letter}" if lemma and letter else lemma,
        "text": row.get("sentence"),
        "senses": row.get("lexsn"),
        "split": "test",
        "target_span": row.get("position"),
    }


def _read(source: Source) -> Reading:
    rows = replace(source, text_column="sentence").rows()
    return read_rows(Source(source.path), ((where, _as_ours(row)) for where, row in rows))


FORMAT = Format("SemCor-WSI", lambda source: source.columns >= _COLUMNS, _read, holds="rows")
