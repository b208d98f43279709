"""wsd tag"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wsd.cli import options
from wsd.cli.induce import Files, TextColumn


def tag(
    model: Annotated[Path, Argument(metavar="MODEL_DIR", help="A folder that wsd induce or wsd train wrote.")],
    files: Files,
    examples: Annotated[
        Path | None, Option(metavar="FILE", help="Tagged lines to learn from: a table with `text` and `sense`.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .csv, .tsv, .jsonl or .parquet file. Default: TSV on stdout.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace --out if it has other content.")] = False,
    system: Annotated[str | None, Option(metavar="MODULE:NAME", help="Your own system, if it made the model.")] = None,
    encoding: options.Encoding = None,
    text_column: TextColumn = "text",
) -> None:
    """Tag new text with the senses that wsd induce found or wsd train learnt."""
    from wsd.own_text import tagging
    from wsd_core.corpus.tables import write_delimited

    table = tagging.tag(
        model, files, examples=examples, out=out, force=force, system=system, encoding=encoding, text_column=text_column
    )
    if out is None:
        write_delimited(table.round({"confidence": 4}), sys.stdout)
    else:
        print(f"Tagged {table['sense'].count():,} of {len(table):,} occurrences: {out}")
