"""Tag new text with saved senses."""

import inspect
import logging
from collections import namedtuple
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sweep.engine.plan import run_setting
from sweep.spec.systems import SystemSource, resolve_system
from wsd.own_text import sense_tables
from wsd.own_text.folder import model_folders
from wsd.own_text.induction import Sources, as_paths, check_texts
from wsd.own_text.word_senses import as_word, words_of
from wsd_core.corpus.contexts import Training
from wsd_core.corpus.datasets.load import read_instances
from wsd_core.errors import WsdError
from wsd_core.extraction.find import Occurrence, find_occurrences, search_sources
from wsd_core.extraction.sources import Marked
from wsd_core.induction.inventory import Decisions, decide
from wsd_core.induction.meaning import bag_words
from wsd_core.induction.naming import name_senses
from wsd_core.induction.saved import Fields, SavedSenses, load_senses
from wsd_core.induction.stand_in import StandIn
from wsd_core.stages import System
from wsd_core.systems import built_in_system
from wsd_core.text.analyser import analyse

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
    """A row per occurrence of the words in `model`, a folder that `induce` wrote.

    With tagged `examples`, `sense` holds their names and `induced_sense` the model's. `system` is the user's own
    system that made the model: a model file never causes an import. `out` is replaced only with `force`.
    """
    if out is not None:
        sense_tables.check_table_name(Path(out))
    models = {saved.word: saved for saved in map(load_senses, model_folders(Path(model)))}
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
        decisions = _decisions(saved, inducer, occurrences)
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


def _system_for(saved: SavedSenses, given: SystemSource | None) -> System | None:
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


def _decisions(saved: SavedSenses, system: System | None, occurrences: Sequence[Occurrence]) -> Decisions:
    if not occurrences:
        return Decisions(np.zeros(0, np.int64), np.zeros(0))
    word = as_word(
        saved.word, occurrences, saved.language, None if saved.stopwords is None else frozenset(saved.stopwords)
    )
    if system is None:
        bags = bag_words(words_of(analyse([word.contexts])[0], saved.setting))
        return StandIn(**saved.stand_in or {}).decide(word.contexts.instances, bags)
    given = {"model": _model_of(system, saved.model or {})}
    (outputs,) = run_setting(system, [word], system.setting(saved.setting, "The saved model"), ["clusters"], given)
    return decide(outputs["clusters"], saved.sense_of_cluster)


def _model_of(system: System, fields: Fields) -> object:
    """In the type that the system's `model` stage says it returns, so that its methods are there."""
    stage = next(stage for stage in system.stages if stage.name == "model")
    stated = inspect.signature(stage.function, eval_str=True).return_annotation
    kind: Any = stated if hasattr(stated, "_fields") else namedtuple("Model", fields)
    if set(kind._fields) != set(fields):
        raise WsdError(f"The system {system.name} has changed since this model was saved. Run wsd induce again.")
    return kind(**fields)


def _read_examples(path: Path, words: list[str], encoding: str | None, text_column: str) -> Marked:
    only_word = words[0] if len(words) == 1 else None
    instances = read_instances(path, encoding=encoding, text_column=text_column, word=only_word, targets=words)
    tagged = [instance for instance in instances or () if instance.senses]
    if not tagged:
        raise WsdError(f"{path}: holds no tagged example. Give a table with the columns `text` and `sense`.")
    return Marked(str(path), tagged)


def _users_names(
    saved: SavedSenses, system: System | None, examples: Sequence[Occurrence]
) -> tuple[list[str], list[float]]:
    """Per induced sense: the user's name for it, and how far the examples agree on that."""
    decisions = _decisions(saved, system, examples)
    if not (decisions.sense >= 0).any():
        log.warning("%s: no example has evidence for a sense, so the induced names stay. Add some.", saved.word)
        return saved.names, [1.0] * len(saved.names)
    tags = Training.from_tags([example.instance.senses for example in examples], 0)
    naming = name_senses(decisions, tags, saved.likeness)
    for induced, name, is_borrowed in zip(saved.names, naming.names, naming.is_borrowed, strict=True):
        note = " (it has no example, and takes the name of the sense most like it)" if is_borrowed else ""
        log.info("%s: the sense %s is your %s%s.", saved.word, induced, name, note)
    for name in sorted(set(tags.senses) - set(naming.names)):
        log.warning("%s: no induced sense is mostly your %s. Induce more, with --senses.", saved.word, name)
    return naming.names, naming.agreement.tolist()
