"""CSV, TSV, JSON Lines and Parquet: reading their rows, and the one writer of every table that users get."""

import csv
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from wsd_core.corpus import limits
from wsd_core.corpus.decoding import lines_of, read_start, read_text
from wsd_core.errors import WsdError

if TYPE_CHECKING:
    from pandas import DataFrame

type Row = tuple[str, dict[str, object]]
"""Where a row stands, such as `line 7`, and its cells by column."""

_DELIMITERS = "\t,;|"
_TITLE_LINES = 30
_LONGEST_HEADER = 20_000
_FORMULA = re.compile(r"'*\s*[=+\-@]")


@lru_cache(maxsize=1024, typed=True)
def column_name(header: object) -> str:
    return "_".join(str(header).strip('\ufeff" ').lower().split())


def unpacked_name(path: Path) -> str:
    return path.name.lower().removesuffix(".gz")


def file_rows(path: Path, encoding: str | None, wanted: Collection[str], *, only_start: bool = False) -> Iterator[Row]:
    """The rows that are not blank. The ending tells the kind of file. Its header is the first line to name
    one of the `wanted` columns or, if none is wanted, the first with several cells.
    """
    if unpacked_name(path).endswith(".parquet"):
        return _numbered(_parquet_records(path))
    text = read_start(path, encoding) if only_start else read_text(path, encoding, compose=False)
    is_json = unpacked_name(path).endswith((".jsonl", ".ndjson"))
    return _json_rows(path, text) if is_json else _delimited_rows(path, text, wanted)


def _delimited_rows(path: Path, text: str, wanted: Collection[str]) -> Iterator[Row]:
    """The rows under the first line that names one of the `wanted` columns."""
    lines = lines_of(text)
    skipped, delimiter, names = _header(path, lines, wanted)
    header = [column_name(name) for name in names]
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if delimiter == "\t" and _has_bare_quotes(text, len(header)) else csv.QUOTE_MINIMAL,
        skipinitialspace=names[-1].startswith(" "),
        strict=True,
    )
    where, padding = f"line {skipped + 1}", [""] * len(header)
    before_cell = '\n"' + delimiter + " " * reader.dialect.skipinitialspace
    is_defused = re.search(rf"'(?<=[{before_cell}]')(?={_FORMULA.pattern})", text) is not None
    try:
        for cells in reader:
            if len(cells) > len(header) and "".join(cells[len(header) :]).strip():
                raise WsdError(
                    f"{path}, {where}: has {len(cells)} cells under {len(header)} column names. "
                    f"Put text that holds {delimiter!r} in double quotes."
                )
            if is_defused:
                cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
            if cells and (cells[0].strip() or any(map(str.strip, cells))):
                yield where, dict(zip(header, cells + padding))  # noqa: B905 (the keyword slows each row)
            where = f"line {skipped + reader.line_num + 1}"
    except csv.Error as error:
        raise WsdError(
            f'{path}, {where}: the quotes do not pair up ({error}). Inside a quoted cell, write a quote as "".'
        ) from None


def _header(path: Path, lines: Iterator[str], wanted: Collection[str]) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and column names."""
    widest: list[str] = []
    for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            names = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter), [])
            header = [column_name(name) for name in names]
            if sum(map(bool, widest)) < min(2, sum(map(bool, header))):
                widest = header
            if any(name in wanted for name in header) or (not wanted and sum(map(bool, header)) > 1):
                if twice := [name for name in dict.fromkeys(header) if name and header.count(name) > 1]:
                    raise WsdError(f"{path}, line {number}: two columns are named {twice[0]}. Rename one.")
                return number, delimiter, names
    if not widest:
        raise WsdError(f"{path}: is empty, or starts with {_TITLE_LINES} blank lines. Save it again.")
    raise missing_column(path, wanted, widest)


def missing_column(where: object, wanted: Collection[str], names: Iterable[str]) -> WsdError:
    listed = ", ".join(name[:40] for name in islice(filter(None, names), 50))
    return WsdError(
        f"{where}: has no column named {next(iter(wanted), 'text')}. Its columns are: {listed}. "
        "Rename the one that holds the text, or name it with --text-column where the command has that option."
    )


def _has_bare_quotes(text: str, columns: int) -> bool:
    """Spreadsheets quote the cells of a TSV file as in CSV, while most programs write them as they are."""
    if '"' not in text:
        return False
    # Where every line is a whole row, no quote may join two of them.
    are_whole = all(line.count("\t") == columns - 1 for line in lines_of(text) if line.strip())
    inside = '[^"\n]' if are_whole and columns > 1 else '[^"]'
    unquoted = re.sub(rf'"(?<![^\t\n]")(?:{inside}++|"")*+"(?![^\t\n])', "", text)
    return '\t"' in unquoted or '\n"' in unquoted


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    for number, line in enumerate(lines_of(text), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_int=str, parse_float=str)
        except ValueError, RecursionError:
            record = None
        if not isinstance(record, dict):
            raise WsdError(
                f"{path}, line {number}: {line.strip()[:60]!r} is no JSON object. Write one whole object a line."
            )
        yield from _unless_blank(f"line {number}", record)


def _parquet_records(path: Path) -> Iterator[Mapping[object, object]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            limits.check_file_size(path, sum(group.total_byte_size for group in groups))
            # The stated size counts a repeated value only once.
            unpacked = 0
            for batch in file.iter_batches(256):
                unpacked += batch.nbytes
                limits.check_file_size(path, unpacked)
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError) as error:
        raise WsdError(f"{path}: cannot be read as Parquet ({error}). Write it again.") from None


def frame_rows(frame: DataFrame) -> Iterator[Row]:
    if frame.columns.has_duplicates:
        raise WsdError("DataFrame: two columns have the same name. Rename one.")
    records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return _numbered(
        {name: cell.tolist() if hasattr(cell, "tolist") else cell for name, cell in record.items()}
        for record in records
    )


def _numbered(records: Iterable[Mapping[object, object]]) -> Iterator[Row]:
    for number, record in enumerate(records, 1):
        yield from _unless_blank(f"row {number}", record)


def _unless_blank(where: str, record: Mapping[object, object]) -> Iterator[Row]:
    if any(cell is not None and str(cell).strip() for cell in record.values()):
        yield where, {column_name(name): cell for name, cell in record.items()}


def write_delimited(table: DataFrame, file: Path | IO[str], separator: str = "\t") -> None:
    """Write a table that is safe to open in a spreadsheet. A list in a cell is written as JSON."""
    cells = table.rename(columns=_defused)
    for name in cells.select_dtypes(exclude=["number", "bool"]):
        cells[name] = cells[name].astype(object).map(_defused)
    if separator == ",":
        # Excel needs the byte-order mark. The quotes hide formulas from a spreadsheet that divides at semicolons.
        cells.to_csv(file, index=False, quoting=csv.QUOTE_ALL, encoding="utf-8-sig")
    else:
        cells.to_csv(file, index=False, sep=separator)


def _defused(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run. Reading takes it off again."""
    if isinstance(cell, list | tuple):
        return json.dumps(cell, ensure_ascii=False)
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


WRITERS: dict[str, Callable[[DataFrame, Path], object]] = {
    ".csv": lambda table, path: write_delimited(table, path, ","),
    ".tsv": write_delimited,
    ".jsonl": lambda table, path: table.to_json(path, orient="records", lines=True, force_ascii=False),
    ".parquet": lambda table, path: table.to_parquet(path, index=False),
}
DELIMITED = (".csv", ".tsv")
ENDINGS = (*WRITERS, ".ndjson")


def check_table_name(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise WsdError(f"{path}: its ending names no format. Use {', '.join(WRITERS)}.")


def write_table(table: DataFrame, path: Path) -> None:
    """Write the format that the ending names. `path` is usually the scratch file of `wsd_core.files.writing`."""
    WRITERS[path.suffix.lower()](table, path)
