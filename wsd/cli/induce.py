"""wsd induce"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wsd.cli import options
from wsd.cli.options import parse
from wsd_core.errors import WsdError

if TYPE_CHECKING:
    from wsd.own_text.induction import Induction

Files = Annotated[list[Path], Argument(metavar="FILE...", help="Text, tables or tagged corpora; folders; - for stdin.")]
TextColumn = Annotated[str, Option(metavar="NAME", help="A table's column of text.")]


def induce(
    files: Files,
    out: Annotated[Path, Option(metavar="DIR", help="Where the page, the tables and the model go.")],
    word: Annotated[
        list[str] | None, Option("--word", metavar="WORD", help="A word or phrase. May be repeated.")
    ] = None,
    words: Annotated[Path | None, Option(metavar="FILE", help="A list of words, one a line.")] = None,
    senses: Annotated[int | None, Option(metavar="N", min=1, help="The number of senses to find.")] = None,
    forms: Annotated[
        list[str] | None,
        Option(metavar="[WORD=]FORM,...", help="The forms to match, in place of the dictionary's. May be repeated."),
    ] = None,
    system: options.SystemName = None,
    assignments: options.Assignments = None,
    from_run: options.FromRun = None,
    language: Annotated[str, Option(metavar="CODE", help="The text's ISO language code.")] = "en",
    encoding: options.Encoding = None,
    stopwords: options.Stopwords = None,
    text_column: TextColumn = "text",
    max_contexts: options.MaxContexts = 100_000,
    seed: options.Seed = 0,
) -> None:
    """Find the senses of words in untagged text, and write a page that shows them."""
    from wsd.own_text import induction

    targets = [*(word or ()), *(_listed(words, encoding) if words else ())]
    result = induction.induce(
        files,
        targets,
        out,
        senses=senses,
        system=system,
        setting=parse(assignments),
        from_run=from_run,
        forms=_forms(forms or [], targets),
        language=language,
        encoding=encoding,
        stopwords=stopwords,
        text_column=text_column,
        max_contexts=max_contexts,
        seed=seed,
    )
    _report(result)


def _listed(path: Path, encoding: str | None) -> list[str]:
    from wsd_core.corpus.decoding import read_text

    lines = (" ".join(line.split()) for line in read_text(path, encoding).splitlines())
    words = [line for line in lines if line and not line.startswith("#")]
    if not words:
        raise WsdError(f"{path}: lists no word. Write one word or phrase a line.")
    return words


def _forms(lists: list[str], words: list[str]) -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for text in lists:
        word, _, listed = text.rpartition("=")
        if not word and len(words) != 1:
            raise WsdError(f"--forms has {text!r}, but not whose they are. Write WORD={text}.")
        forms.setdefault(word.strip() or words[0], []).extend(filter(None, map(str.strip, listed.split(","))))
    return forms


def _report(result: Induction) -> None:
    print(f"Content words: {result.rule}.")
    totals = result.occurrences["word"].value_counts()
    for word, senses in result.senses.groupby("word", sort=False):
        forms = ", ".join(f"{form} {count:,}" for form, count in result.forms[str(word)].items())
        print(f"\n{word}: {totals[str(word)]:,} occurrences. Forms: {forms or 'none found'}.")
        rows = list(zip(senses["sense"], senses["size"], senses["words"], strict=True))
        if undecided := totals[str(word)] - senses["size"].sum():
            rows.append(("(no evidence)", undecided, []))
        width = max(len(name) for name, *_ in rows)
        for name, size, typical in rows:
            print(f"  {name:{width}} {size:7,} {size / totals[str(word)]:4.0%}  {', '.join(typical[:8])}".rstrip())
    for word, reason in result.skipped.items():
        print(f"\n{word} {reason}")
    print(f"\nOpen {result.page}")
