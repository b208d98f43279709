"""From a name, a path or a DataFrame to a corpus."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_core.corpus import limits
from wsd_core.corpus.assembly import Assembly, assemble
from wsd_core.corpus.datasets import registry
from wsd_core.corpus.datasets.catalogue import DATASETS
from wsd_core.corpus.decoding import read_text
from wsd_core.corpus.formats import format_of, table
from wsd_core.corpus.formats.reading import Source
from wsd_core.corpus.layout import DataFile, Layout, file_layout, folder_layout
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.errors import WsdError, alternatives
from wsd_core.garbage import collector_paused

if TYPE_CHECKING:
    from pandas import DataFrame

_SUFFIXED = re.compile(r"(.+):([nvar])")


def load_corpus(
    source: str | Path | DataFrame | Corpus,
    *,
    language: str | None = None,
    encoding: str | None = None,
    stopwords: Path | None = None,
    seed: int = 0,
) -> Corpus:
    """Read a registered dataset, a folder, a file or a DataFrame.

    Args:
        source: What to read. After a name or a path, `:n`, `:v` or `:a` keeps the words of that part of speech.
        language: An ISO code, in place of the one that the corpus gives. The default is English.
        encoding: The files' encoding, in place of the one that is detected.
        stopwords: A file of words, in place of the language's stop list.
        seed: For the test split that is drawn where a tagged corpus has none.

    Returns:
        The corpus. Its `notes` tell of each choice that reading made, such as that split.

    >>> load_corpus("sample-tune:n")
    <Corpus sample-tune:n: 198 instances, language en>
    """
    with collector_paused():
        corpus = source if isinstance(source, Corpus) else _read(source, encoding, seed)
    if stopwords is not None:
        files = (*corpus.files, Path(stopwords).absolute())
        corpus = replace(corpus, stopwords=read_stopwords(stopwords, encoding), files=files)
    return replace(corpus, language=language) if language else corpus


def read_stopwords(path: Path | str, encoding: str | None = None) -> frozenset[str]:
    """Words separated by spaces, commas, semicolons or lines. `#` and Snowball's `|` start a comment."""
    text = re.sub(r"[#|].*", "", read_text(path, encoding).lower())
    return frozenset(re.findall(r'[^\s,;"]+', text))


def _read(source: str | Path | DataFrame, encoding: str | None, seed: int) -> Corpus:
    if isinstance(source, str | Path):
        name, assembly = str(source), _read_named(source, encoding)
    else:
        name, assembly = "DataFrame", _read_frame(source)
    counts = Counter(instance.word for instance in assembly.instances)
    if not counts:
        hint = "A suffix such as :n needs words named like bank.n." if _SUFFIXED.fullmatch(name) else "Is it empty?"
        raise WsdError(f"{name}: has no instances. {hint}")
    limits.check_context_count(name, *counts.most_common(1)[0])
    instances, notes = _settle_splits(assembly.instances, assembly.has_split, seed)
    notes = [f"{name}: {note}" for note in assembly.notes + notes + _near_twins(counts)]
    files = tuple(dict.fromkeys(path.absolute() for path in assembly.files))
    is_drawn = not assembly.has_split and any(instance.senses for instance in instances)
    return Corpus(name, tuple(instances), assembly.language or "en", None, tuple(notes), files, not is_drawn)


def _near_twins(words: Iterable[str]) -> list[str]:
    """`Bank` beside `bank` is a slip more often than not, though German means both `Essen` and `essen`."""
    first: dict[str, str] = {}
    return [
        f"{twin!r} and {word!r} are taken as two target words."
        for word in words
        if (twin := first.setdefault(word.casefold().rstrip("."), word)) != word
    ]


def _read_frame(frame: DataFrame) -> Assembly:
    if not hasattr(frame, "columns"):
        raise WsdError(f"A corpus is a name, a path or a DataFrame, but this is a {type(frame).__name__}.")
    source = Source(Path("DataFrame"), frame=frame)
    layout = Layout([DataFile(source.path, format_of(source) or table.FORMAT, None)], [])
    return assemble(layout, source)._replace(files=[])


def _read_named(source: str | Path, encoding: str | None) -> Assembly:
    suffixed = _SUFFIXED.fullmatch(str(source))
    name, pos = (suffixed[1], suffixed[2]) if suffixed else (str(source), None)
    if isinstance(source, str) and name in DATASETS:
        return registry.read(DATASETS[name], pos)
    path = Path(name).expanduser()
    if name and path.exists():
        named = Source(path, encoding, pos=pos)
        return assemble(folder_layout(path, encoding) if path.is_dir() else file_layout(named), named)
    if name.rpartition(":")[0] in DATASETS or (":" in name and Path(name.rpartition(":")[0]).is_file()):
        raise WsdError(f"{name}: the suffix is no part of speech. Use :n, :v, :a or :r.")
    raise WsdError(f"{name}: no such file, folder or dataset. {alternatives(name, DATASETS)}")


def _settle_splits(instances: list[Instance], has_split: bool, seed: int) -> tuple[list[Instance], list[str]]:
    """The instances with their final splits, and a note on each choice that we made."""
    notes = []
    if not has_split and any(instance.senses for instance in instances):
        instances = _stratified(instances, seed)
        notes.append(
            "it has no test split, so a third of each sense's instances were drawn for testing "
            f"(stratified, seed {seed})."
        )
    tagged_splits = {instance.split for instance in instances if instance.senses}
    untagged = {
        index
        for index, instance in enumerate(instances)
        if not instance.senses and instance.split != "base" and instance.split in tagged_splits
    }
    if untagged:
        first = instances[min(untagged)].id
        notes.append(f"instances without a tag serve as base text only: {len(untagged):,}, such as {first}.")
        instances = [
            instance._replace(split="base") if index in untagged else instance
            for index, instance in enumerate(instances)
        ]
    if "test" not in tagged_splits:
        notes.append("no test instance has a tag, so nothing can be scored. Is its key missing?")
    return instances, notes


def _stratified(instances: list[Instance], seed: int) -> list[Instance]:
    """Two for training to one for testing, as in Senseval. A word's draw does not depend on other words."""
    strata: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, instance in enumerate(instances):
        if instance.senses:
            strata[instance.word, instance.senses[0]].append(index)
    drawn: set[int] = set()
    for (word, sense), members in strata.items():
        drawn.update(random.Random(f"{seed} {word} {sense}").sample(members, round(len(members) / 3)))
    return [instance._replace(split="test" if index in drawn else "train") for index, instance in enumerate(instances)]
