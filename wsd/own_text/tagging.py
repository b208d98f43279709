"""Tag new text with saved senses."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from sweep.spec.systems import SystemSource, resolve_system
from wsd.own_text import sense_tables
from wsd.own_text.folder import model_folders
from wsd.own_text.induction import Sources, as_paths, check_texts
from wsd.own_text.taggers import Tagger
from wsd_core.corpus.contexts import Training
from wsd_core.corpus.datasets.load import read_instances
from wsd_core.corpus.tables import check_table_name
from wsd_core.errors import WsdError
from wsd_core.extraction.find import Occurrence, find_occurrences, search_sources
from wsd_core.extraction.sources import Marked
from wsd_core.induction.context_vectors import membership
from wsd_core.stages import System
from wsd_core.systems import built_in_system

log = logging.getLogger(__name__)


def tag(
    model: str | Path,
    sources: Sources,
    *,
    examples: str | Path | None = None,
    out: str | Path | None = None,
    force: bool = False,
    system: SystemSource | None = None,
    encoding: str | None = None,
    text_column: str = "text",
) -> pd.DataFrame:
    """Tag new text with saved senses.

    Args:
        model: A folder that `induce` wrote, or one word's subfolder.
        sources: Files, folders, or `-` for standard input.
        examples: Tagged examples. `sense` then holds their names, and `induced_sense` the model's.
        out: A .csv, .tsv, .jsonl or .parquet file to write the table to.
        force: Replace `out` although it has other content.
        system: Your own system, if it made the model. A model file never causes an import.
        encoding: The files' encoding, where it cannot be told from them.
        text_column: A table's column of text.

    Returns:
        A row per occurrence of the model's words, in input order.

    Example:
        >>> import wsd
        >>> wsd.corpus_frame(wsd.load_corpus("sample-tune"))[["text"]].to_csv("texts.csv")
        >>> _ = wsd.induce("texts.csv", "crane", out="crane")
        >>> _ = Path("new.txt").write_text("The crane left its nest in the marsh.")
        >>> wsd.tag("crane", "new.txt").sense.tolist()
        ['bird']
    """
    if out is not None:
        check_table_name(Path(out))
    models = {saved.word: saved for saved in map(Tagger.load, model_folders(Path(model)))}
    first = next(iter(models.values()))
    inducer = _system_for(first, system)
    forms = {word: saved.forms for word, saved in models.items() if saved.forms}
    if examples is not None:
        tagged = _read_examples(Path(examples), list(models), encoding, text_column)
        examples_of = search_sources([tagged], list(models), first.language, forms=forms).occurrences
        if not any(examples_of.values()):
            raise WsdError(f"{examples}: holds no tagged example of {', '.join(models)}. Check its `word` column.")
    found = find_occurrences(
        as_paths(sources),
        list(models),
        language=first.language,
        encoding=encoding,
        forms=forms,
        text_column=text_column,
    )
    check_texts(found, first.language)

    parts = []
    for word, occurrences in found.occurrences.items():
        if not occurrences:
            log.warning("%s never occurs.", word)
        saved = models[word]
        decisions = saved.answer(occurrences, inducer)
        table = sense_tables.occurrences_table(occurrences, saved.names, decisions)
        if examples is not None:
            names, agreement = _users_names(saved, inducer, examples_of[word])
            table.insert(3, "induced_sense", table["sense"])
            table["sense"] = table["sense"].map(dict(zip(saved.names, names, strict=True))).astype("str")
            table["confidence"] *= np.array([*agreement, 0])[decisions.sense]
        parts.append(table)
    table = pd.concat(parts, ignore_index=True)
    if len(parts) > 1:
        table = table.iloc[np.lexsort((table["line"], table["source"].factorize()[0]))].reset_index(drop=True)
    if out is not None:
        sense_tables.write_table(table, Path(out), force)
    return table


def _system_for(saved: Tagger, given: SystemSource | None) -> System | None:
    """None where the stand-in must do."""
    if given is not None:
        system = resolve_system(given)
        if system.name != saved.system:
            raise WsdError(f"These senses were induced with {saved.system}, not {system.name}. Leave out --system.")
        return system if saved.model else None
    if saved.stand_in is None:
        return built_in_system(saved.system)
    hint = " Name it with --system to use its own model." if saved.model else ""
    log.info("Tagging with a word model learnt from the senses of your system %s.%s", saved.system, hint)
    return None


def _read_examples(path: Path, words: list[str], encoding: str | None, text_column: str) -> Marked:
    only_word = words[0] if len(words) == 1 else None
    instances = read_instances(path, encoding=encoding, text_column=text_column, word=only_word)
    tagged = [instance for instance in instances or () if instance.senses]
    if not tagged:
        raise WsdError(f"{path}: holds no tagged example. Give a table with the columns `text` and `sense`.")
    return Marked(str(path), tagged)


def _users_names(saved: Tagger, system: System | None, examples: Sequence[Occurrence]) -> tuple[list[str], list[float]]:
    """Per induced sense: the user's name for it, and how far the examples agree on that."""
    decisions = saved.answer(examples, system)
    if not (decisions.sense >= 0).any():
        log.warning("%s: no example has evidence for a sense, so the induced names stay. Add some.", saved.word)
        return saved.names, [1.0] * len(saved.names)
    tags = Training.from_tags([example.instance.senses for example in examples], 0)
    votes = membership(decisions.sense, len(saved.names)) @ (tags.shares() * (decisions.confidence + 1e-9)[:, None])
    borrows = ~votes.any(axis=1)
    votes[borrows] = votes[np.where(borrows, -np.inf, saved.likeness).argmax(axis=1)[borrows]]
    names = [tags.senses[name] for name in votes.argmax(axis=1).tolist()]
    for induced, name, is_borrowed in zip(saved.names, names, borrows, strict=True):
        note = " (it has no example, and takes the name of the sense most like it)" if is_borrowed else ""
        log.info("%s: the sense %s is your %s%s.", saved.word, induced, name, note)
    for name in sorted(set(tags.senses) - set(names)):
        log.warning("%s: no induced sense is mostly your %s. Induce more, with --senses.", saved.word, name)
    return names, np.where(borrows, 1 / len(tags.senses), votes.max(axis=1) / votes.sum(axis=1)).tolist()
