"""DWUG, the layout of semantic change studies: `data/WORD/uses.csv`, with its senses in `clusters/opt/WORD.csv`.

The files are tab-separated, and may end in `.tsv`. A use's period is its `grouping`.
"""

import re
from pathlib import Path

from wsd_core.corpus.formats.cells import as_name
from wsd_core.corpus.formats.reading import Format, Reading, Source
from wsd_core.corpus.formats.table import read_rows
from wsd_core.corpus.tables import file_rows
from wsd_core.errors import WsdError

_OUR_NAMES = {"lemma": "word", "identifier": "id", "indexes_target_token": "target_span"}
_POS_SUFFIX = re.compile(r"_(?:(n)n|(v)b)$")
_NO_CLUSTER = "-1"


def _read(source: Source) -> Reading:
    files = _cluster_files(source.path)[:1] if source.frame is None else []
    senses = _senses(files[0], source.encoding) if files else {}
    rows = ((where, _as_ours(row, senses)) for where, row in source.rows())
    reading = read_rows(source, rows)
    if senses and senses.keys().isdisjoint(instance.id for instance in reading.instances):
        raise WsdError(f"{files[0]}: names none of the uses in {source.path}. Take both from one release.")
    return reading._replace(files=tuple(files))


def _cluster_files(uses: Path) -> list[Path]:
    """Later releases keep the optimised clustering in `opt`, and the first ones in `clusters` itself."""
    word = uses.absolute().parent
    folder = word.parent.parent / "clusters"
    paths = [place / f"{word.name}{ending}" for place in (folder / "opt", folder) for ending in (".csv", ".tsv")]
    return [path for path in paths if path.is_file()]


def _senses(path: Path, encoding: str | None) -> dict[str, str]:
    rows = [row for _, row in file_rows(path, encoding, ())]
    if not all("identifier" in row and "cluster" in row for row in rows):
        raise WsdError(f"{path}: needs the columns identifier and cluster, but has {', '.join(rows[0])}.")
    return {as_name(row["identifier"]): as_name(row["cluster"]) for row in rows}


def _as_ours(row: dict[str, object], senses: dict[str, str]) -> dict[str, object]:
    """The other offsets, and the tokenised copies of the context, are left behind."""
    ours = {
        _OUR_NAMES.get(name, name): cell
        for name, cell in row.items()
        if name in _OUR_NAMES or not name.startswith(("indexes_", "context_"))
    }
    sense = senses.get(str(ours.get("id")).strip(), _NO_CLUSTER)
    word = _POS_SUFFIX.sub(r".\1\2", str(ours.get("word") or "").strip())
    return {"sense": None if sense == _NO_CLUSTER else sense} | ours | {"word": word, "split": "test"}


FORMAT = Format("DWUG", lambda source: _OUR_NAMES.keys() <= source.columns, _read)
