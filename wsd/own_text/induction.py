"""Find the senses of words in untagged text."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from sweep.evaluation import resolve_setting
from sweep.spec.systems import SystemSource
from wsd.own_text import pages, sense_tables
from wsd.own_text.folder import check_free, start_folder, subfolders
from wsd.own_text.taggers import Tagger, plain_fields, stand_in_for
from wsd.own_text.word_senses import WordSenses, as_word, find_senses
from wsd_core.corpus.datasets.load import read_stopwords
from wsd_core.errors import WsdError
from wsd_core.extraction.find import Found, find_occurrences
from wsd_core.stages import Setting, System
from wsd_core.systems import BUILT_IN, built_in_system
from wsd_core.text.language_check import check_language
from wsd_core.text.languages import content_rule

log = logging.getLogger(__name__)

type Sources = str | Path | Sequence[str | Path]
FEWEST_OCCURRENCES = 10


@dataclass(frozen=True)
class Induction:
    senses: pd.DataFrame
    occurrences: pd.DataFrame
    """The rows of every word's two Parquet tables, word by word."""
    forms: dict[str, dict[str, int]]
    """Per word, how often each form was matched."""
    rule: str
    """Which words counted as content words."""
    skipped: dict[str, str]
    """The words without senses, each with the reason."""
    page: Path | None
    """The page to open, if files were written."""


def induce(
    sources: Sources,
    words: str | Sequence[str] = (),
    out: str | Path | None = None,
    *,
    senses: int | None = None,
    system: SystemSource | None = None,
    setting: Mapping[str, object] | None = None,
    from_run: str | Path | None = None,
    forms: Mapping[str, Sequence[str]] | None = None,
    language: str = "en",
    encoding: str | None = None,
    stopwords: str | Path | None = None,
    text_column: str = "text",
    max_contexts: int | None = 100_000,
    seed: int = 0,
) -> Induction:
    """Find the senses of words in untagged text.

    Args:
        sources: Files, folders, or `-` for standard input.
        words: A word or phrase, or several. None at all means every target of files that name theirs.
        out: The folder for the tables, pages and models. Earlier results in it move to archive/ beside it.
        senses: The number of senses. It sets the system's parameter of that name, or else merges its clusters.
        system: A built-in system that induces senses (default: `senses`), or your own.
        setting: Changes to the system's defaults, or to the tuned setting of `from_run`.
        from_run: A sweep's folder, whose system and tuned setting to take.
        forms: Per word, the forms to match in place of the dictionary's.
        language: The text's ISO language code.
        encoding: The files' encoding, where it cannot be told from them.
        stopwords: A file of stop words, in place of the language's own.
        text_column: A table's column of text.
        max_contexts: A word with more occurrences gets a seeded sample of this size.
        seed: The seed of every random choice.

    Returns:
        The senses and every occurrence's sense, as tables, and the page to open.

    Example:
        >>> import wsd
        >>> wsd.corpus_frame(wsd.load_corpus("sample-tune"))[["text"]].to_csv("texts.csv")
        >>> "bird" in set(wsd.induce("texts.csv", "crane").senses.sense)
        True
    """
    paths, folder = as_paths(sources), None if out is None else Path(out)
    inducer, values = _resolved(system, setting, from_run, senses)
    if folder:
        check_free(folder, paths)
    rule = _rule(language, values)
    stops = None if stopwords is None else read_stopwords(stopwords, encoding)
    found = find_occurrences(
        paths,
        list(dict.fromkeys([words] if isinstance(words, str) else words)),
        language=language,
        encoding=encoding,
        forms=forms,
        text_column=text_column,
        max_contexts=max_contexts,
        seed=seed,
    )
    check_texts(found, language)

    induced, skipped = _each_word(found, language, stops, inducer, values, senses)
    by_word = {word: sense_tables.senses_table(word, one) for word, one in induced.items()}
    line_tables = {
        w: sense_tables.occurrences_table(one.occurrences, one.names, one.decisions) for w, one in induced.items()
    }
    all_senses, page = pd.concat(by_word.values(), ignore_index=True), None
    if folder:
        several = len(found.seen) > 1
        is_built_in = inducer.name in BUILT_IN and built_in_system(inducer.name) is inducer
        folders = subfolders(induced) if several else dict.fromkeys(induced, ".")
        start_folder(
            folder,
            folders,
            sources=list(map(sense_tables.readable, paths)),
            seed=seed,
            forms=found.forms,
            skipped=skipped,
        )
        for word, one in induced.items():
            place = folder / folders[word]
            given = list(forms[word]) if forms and word in forms else None
            model = plain_fields(one.model)
            stand_in = None if is_built_in and model else stand_in_for(one)
            reading = word, given, language, None if stops is None else sorted(stops)
            made_by = inducer.name, is_built_in, values, one.sense_of_cluster
            Tagger(*reading, one.names, one.likeness, *made_by, model, stand_in).save(place)
            sense_tables.write_table(by_word[word], place / "senses.parquet")
            sense_tables.write_table(line_tables[word], place / "occurrences.parquet")
            sense_tables.write_graph(place / "graph.graphml", one)
            heading = {"forms": found.forms[word], "seen": found.seen[word], "rule": rule, "system": inducer.name}
            pages.write_senses_page(place, word, language, one, line_tables[word], has_index=several, **heading)
        if several:
            pages.write_index(folder, all_senses, folders, skipped)
        page = folder / (pages.INDEX_PAGE if several else pages.SENSES_PAGE)
    return Induction(all_senses, pd.concat(line_tables.values(), ignore_index=True), found.forms, rule, skipped, page)


def as_paths(sources: Sources) -> list[Path]:
    return [Path(source) for source in ([sources] if isinstance(sources, str | Path) else sources)]


def check_texts(found: Found, language: str) -> None:
    check_language([one.instance.text for own in found.occurrences.values() for one in own], language)


def _resolved(
    system: SystemSource | None, setting: Mapping[str, object] | None, from_run: str | Path | None, senses: int | None
) -> tuple[System, Setting]:
    inducer, values = resolve_setting(system, setting, from_run, default="senses")
    if not inducer.induces:
        raise WsdError(
            f"The system {inducer.name} needs tags and induces no senses. Leave out --system, or name another."
        )
    if senses is not None and senses < 1:
        raise WsdError(f"--senses has {senses}, but it must be at least 1.")
    if senses and "senses" in inducer.parameters:
        values["senses"] = inducer.parameters["senses"].checked(senses, "--senses")
    return inducer, values


def _rule(language: str, setting: Setting) -> str:
    kinds = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}
    chosen = [kind for letter, kind in kinds.items() if letter in str(setting.get("pos", "n"))]
    return content_rule(language).replace("nouns", ", ".join(chosen))


def _each_word(
    found: Found, language: str, stops: frozenset[str] | None, system: System, setting: Setting, senses: int | None
) -> tuple[dict[str, WordSenses], dict[str, str]]:
    induced, skipped = {}, {}
    for word, occurrences in found.occurrences.items():
        if len(occurrences) < found.seen[word]:
            log.info(
                "%s: taking %s of %s occurrences (--max-contexts).",
                word,
                f"{len(occurrences):,}",
                f"{found.seen[word]:,}",
            )
        if not occurrences:
            skipped[word] = "never occurs. Check its spelling and --language, or give --forms."
        elif len(occurrences) < FEWEST_OCCURRENCES:
            skipped[word] = f"is too rare: {len(occurrences)} of the {FEWEST_OCCURRENCES} occurrences needed."
        elif one := find_senses(as_word(word, occurrences, language, stops), occurrences, system, setting, senses):
            induced[word] = one
            if senses and len(one.names) < senses:
                log.warning("%s: the text supports only %d of the %d senses asked for.", word, len(one.names), senses)
        else:
            skipped[word] = (
                f"has contexts in which the system {system.name} finds no sense. Add text, or change the setting."
            )
    if not induced:
        raise WsdError(" ".join(f"{word} {why}" for word, why in skipped.items()) or "The files hold no occurrence.")
    return induced, skipped
