"""A folder with everything needed to sweep on one's own untagged text."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from wsd_core.corpus.datasets.export import export_corpus
from wsd_core.corpus.datasets.load import read_stopwords
from wsd_core.errors import WsdError
from wsd_core.extraction.pseudowords import pseudoword_corpora
from wsd_core.files import check_not_input, writing
from wsd_core.text.languages import require_known

_TUNE, _TEST, _EXPERIMENT = "tune.jsonl", "test.jsonl", "pseudowords.toml"
_EXPERIMENT_TEXT = """\
# Ranked by adjusted Rand index, since mapped precision rewards many small clusters.
system = "hyperlex"
tune = "{tune}"
test = "{test}"
language = "{language}"
objective = "ari"

[grid]
p1 = [1, 2, 3, 5]
p2 = [2, 3, 5]
p3 = [0.5, 0.7, 0.9]
p4 = [2]
p5 = [2, 4, 6, 10, 15]
p6 = [0.6, 0.8, 0.9]
p7 = [0.001, 0.003, 0.01]
"""


class Pseudowords(NamedTuple):
    experiment: Path
    """What to give to `wsd sweep`."""
    senses: pd.DataFrame
    """A row per original word: its `corpus` (tune or test), pseudo `word`, `sense` and `contexts`."""


def make_pseudowords(
    sources: Sequence[Path],
    out: Path | str,
    *,
    words: int = 10,
    max_contexts: int = 200,
    language: str = "en",
    encoding: str | None = None,
    stopwords: Path | None = None,
    text_column: str = "text",
    seed: int = 0,
    force: bool = False,
) -> Pseudowords:
    """Write a tuning and a test table of merged, unrelated words, and an experiment that sweeps them.

    Args:
        sources: Untagged text: files, folders or tables.
        out: The folder for `tune.jsonl`, `test.jsonl` and `pseudowords.toml`.
        words: The most pseudowords in each of the two tables.
        max_contexts: The most contexts for each sense.
        language: The text's ISO code.
        encoding: The files' encoding, if it is not to be detected.
        stopwords: A file of words that replaces the language's stop list.
        text_column: The column that holds a table's text.
        seed: Decides the sample of contexts, and their split into training and test halves.
        force: Whether to replace files of those names in `out`. An input is never replaced.

    Returns:
        The `experiment` to give to `sweep`, and a table of the `senses` that were made.

    >>> from tempfile import TemporaryDirectory
    >>> from wsd import load_corpus
    >>> with TemporaryDirectory() as folder:
    ...     text = Path(folder, "text.txt")
    ...     _ = text.write_text("\\n".join(one.text for one in load_corpus("sample-tune").instances), "utf-8")
    ...     made = make_pseudowords([text], folder, words=1)
    >>> made.senses.corpus.tolist()
    ['tune', 'tune', 'test', 'test']
    """
    out, language = Path(out).expanduser(), require_known(language)
    if any(place.exists() and not place.is_dir() for place in (out, *out.parents)):
        raise WsdError(f"{out} cannot be a folder, since a file is in the way. Choose another --out.")
    # Before the slow work, and so that either all three files are written or none is.
    for path in (out / name for name in (_TUNE, _TEST, _EXPERIMENT)):
        check_not_input(path, [*sources, *filter(None, [stopwords])])
        if path.exists() and not force:
            raise WsdError(f"{path} is already there. Choose another --out, or pass --force.")
    corpora = pseudoword_corpora(
        sources,
        words=words,
        max_contexts=max_contexts,
        language=language,
        encoding=encoding,
        stopwords=None if stopwords is None else read_stopwords(stopwords, encoding),
        text_column=text_column,
        seed=seed,
    )
    export_corpus(corpora.tune, out / _TUNE, lemmas=False, force=force)
    export_corpus(corpora.test, out / _TEST, lemmas=False, force=force)
    with writing(out / _EXPERIMENT, force=force) as scratch:
        scratch.write_text(_EXPERIMENT_TEXT.format(tune=_TUNE, test=_TEST, language=language), encoding="utf-8")
    rows = [(corpus.name, instance.word, *instance.senses) for corpus in corpora for instance in corpus.instances]
    senses = pd.DataFrame(rows, columns=["corpus", "word", "sense"]).value_counts(sort=False)
    return Pseudowords(out / _EXPERIMENT, senses.reset_index(name="contexts"))
