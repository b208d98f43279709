"""wsd induce"""

from math import isnan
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
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Compare the senses between its values, such as year or file.")
    ] = None,
    keep_all: Annotated[bool, Option("--keep-all", help="Also use repeated passages and proper names.")] = False,
    forms: Annotated[
        list[str] | None,
        Option(metavar="[WORD=]FORM,...", help="The forms to match, in place of the dictionary's. May be repeated."),
    ] = None,
    system: options.SystemName = None,
    assignments: options.Assignments = None,
    from_run: options.FromRun = None,
    language: options.Language = None,
    analyser: options.Analyser = None,
    encoding: options.Encoding = None,
    stopwords: options.Stopwords = None,
    text_column: TextColumn = "text",
    max_contexts: options.MaxContexts = 100_000,
    seed: options.GivenSeed = None,
) -> None:
    """Find the senses of words in untagged text, and write a page that shows them."""
    from wsd.own_text import induction

    targets = [*(word or ()), *(_listed(words, encoding) if words else ())]
    result = induction.induce(
        files,
        targets,
        out,
        senses=senses,
        by=by,
        keep_all=keep_all,
        system=system,
        setting=parse(assignments),
        from_run=from_run,
        forms=_forms(forms or [], targets),
        language=language,
        analyser=analyser,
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
    lines_of = dict(list(result.occurrences.groupby("word", sort=False)))
    for word, senses in result.senses.groupby("word", sort=False):
        forms = ", ".join(f"{form} {count:,}" for form, count in result.forms[str(word)].items())
        aside = lines_of[word]["set_aside"]
        print(f"\n{word}: {len(aside):,} occurrences. Forms: {forms or 'none found'}.")
        if aside.count():
            reasons = ", ".join(f"{reason}s {count:,}" for reason, count in aside.value_counts().items())
            print(f"  Set aside, unless you pass --keep-all: {reasons}.")
        described = senses.get("substitutes", senses["words"]).fillna(senses["words"])
        rows, total = list(zip(senses["sense"], senses["size"], described, strict=True)), aside.isna().sum()
        if undecided := total - senses["size"].sum():
            rows.append(("(no evidence)", undecided, []))
        width = max(len(name) for name, *_ in rows)
        for name, size, typical in rows:
            print(f"  {name:{width}} {size:7,} {size / total:4.0%}  {', '.join(typical[:8])}".rstrip())
        if len(senses) == 1:
            print("  The text shows one sense. To divide it all the same, pass --senses 2.")
    for word, reason in result.skipped.items():
        print(f"\n{word} {reason}")
    if result.changes is not None:
        print("\nThe Jensen-Shannon distance between the groups, greatest first:")
        width = result.changes["word"].str.len().max()
        for word, distance, p in result.changes.itertuples(index=False):
            print(f"  {word:{width}}  " + ("has fewer than two groups" if isnan(p) else f"{distance:.3f}  p = {p:.2g}"))
    print(f"\nOpen {result.page}")
