"""Find the senses of words in untagged text."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sweep.evaluation import resolve_reading, resolve_setting
from sweep.spec.corpora import Reading
from sweep.spec.systems import SystemSource
from sweep.store.folder import open_run
from wsd.own_text import pages, sense_tables
from wsd.own_text.folder import INDUCTION, Sources, as_paths, subfolders
from wsd.own_text.groups import compare_groups
from wsd.own_text.sense_tables import NAME, REPEAT, save_table
from wsd.own_text.taggers import Analysis, answer
from wsd.own_text.word_senses import WordSenses, find_senses
from wsd_core.arrays import Array
from wsd_core.corpus.model import Instance
from wsd_core.corpus.results import OCCURRENCES, WORD_FILES
from wsd_core.errors import WsdError
from wsd_core.extraction.artefacts import has_names, name_uses, repeats
from wsd_core.extraction.find import Found, find_occurrences
from wsd_core.stages import Setting, System
from wsd_core.text.languages import content_rule

log = logging.getLogger(__name__)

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
    groups: pd.DataFrame | None = None
    changes: pd.DataFrame | None = None
    """With `by`: each sense's share of each group, and the words ranked by how far their groups differ."""


def induce(
    sources: Sources,
    words: str | Sequence[str] = (),
    out: str | Path | None = None,
    *,
    senses: int | None = None,
    by: str | None = None,
    keep_all: bool = False,
    system: SystemSource | None = None,
    setting: Mapping[str, object] | None = None,
    from_run: str | Path | None = None,
    forms: Mapping[str, Sequence[str]] | None = None,
    language: str | None = None,
    analyser: str | None = None,
    encoding: str | None = None,
    stopwords: str | Path | None = None,
    text_column: str = "text",
    max_contexts: int | None = 100_000,
    seed: int | None = None,
) -> Induction:
    """Find the senses of words in untagged text.

    Args:
        sources: Files, folders, or `-` for standard input.
        words: A word or phrase, or several. None at all means every target of files that name theirs.
        out: The folder for the tables, pages and models. Earlier results in it move to archive/ beside it.
        senses: The number of senses. It sets the system's parameter of that name, or else merges its clusters.
        by: A column or attribute of the sources, such as `year` or `file`, between whose values to compare senses.
        keep_all: Also use repeated passages and proper names, which are otherwise set aside.
        system: A built-in system that induces senses (default: `senses`), or your own.
        setting: Changes to the system's defaults, or to the tuned setting of `from_run`.
        from_run: A sweep's folder, whose system, tuned setting, language, stop words and analyser to take.
        forms: Per word, the forms to match in place of the dictionary's.
        language: The text's ISO language code. The default is English.
        analyser: A spaCy pipeline, in place of the built-in analyser.
        encoding: The files' encoding, in place of the one that is detected.
        stopwords: A file of stop words, in place of the language's own.
        text_column: A table's column of text.
        max_contexts: A word with more occurrences gets a seeded sample of this size.
        seed: The seed of every random choice, the system's included.

    Returns:
        The senses and every occurrence's sense, as tables, and the page to open.

    >>> import wsd
    >>> wsd.corpus_frame(wsd.load_corpus("sample-tune"))[["text"]].to_csv("texts.csv", index=False)
    >>> "bird" in set(wsd.induce("texts.csv", "crane").senses.sense)
    True
    """
    paths, folder = as_paths(sources), None if out is None else Path(out)
    inducer, values = _resolved(system, setting, from_run, senses, seed)
    reading = reading_for(from_run, language, encoding=encoding, stopwords=stopwords, analyser=analyser, base=())
    analysis, seed = Analysis.of(reading.language or "en", reading.stop_list, reading.analyser), seed or 0
    if folder:
        INDUCTION.check_free(folder, [*paths, *as_paths(stopwords or ())])
    found = find_occurrences(
        paths,
        list(dict.fromkeys([words] if isinstance(words, str) else words)),
        language=analysis.language,
        analyser=analysis.analyser,
        encoding=encoding,
        forms=forms,
        text_column=text_column,
        max_contexts=max_contexts,
        seed=seed,
    )
    analysis.check(found)
    table = sense_tables.occurrences_table([one for own in found.occurrences.values() for one in own])
    by = by if by is None or table.empty else sense_tables.metadata_column(table, by)

    texts = {word: [one.instance for one in own] for word, own in found.occurrences.items()}
    aside = {word: _set_aside([] if keep_all else own, analysis.language, len(own)) for word, own in texts.items()}
    skipped = {word: why for word in texts if (why := _too_few(word, aside[word], found.seen[word]))}
    used = {word: list(compress(own, aside[word] == "")) for word, own in texts.items() if word not in skipped}
    if not used:
        raise WsdError(" ".join(f"{word} {why}" for word, why in skipped.items()) or "The files hold no occurrence.")
    induced = find_senses(used, analysis, inducer, values, senses, seed)

    taggers = [one.tagger._replace(seed=seed) for one in induced.values()]
    repeated = [list(compress(texts[word], aside[word] == REPEAT)) for word in induced]
    answered = answer(taggers, inducer if all(tagger.learnt.outputs for tagger in taggers) else None, repeated)
    lines, summaries = {}, []
    for (word, one), of_repeats in zip(induced.items(), answered, strict=True):
        if senses and len(one.names) < senses:
            log.warning("%s: the text supports only %d of the %d senses asked for.", word, len(one.names), senses)
        summaries.append(sense_tables.senses_table(one, used[word]))
        decisions = one.decisions.take(np.where(aside[word] == "", np.cumsum(aside[word] == "") - 1, -1))
        decisions.sense[aside[word] == REPEAT], decisions.confidence[aside[word] == REPEAT] = of_repeats
        lines[word] = sense_tables.with_senses(table[table["word"] == word], one.names, decisions, aside[word])
        tagger = one.tagger._replace(forms=(forms or {}).get(word), has_names=NAME in aside[word], seed=seed)
        induced[word] = one._replace(tagger=tagger)
    occurrences, several = pd.concat(lines.values(), ignore_index=True), len(texts) > 1
    result = Induction(
        pd.concat(summaries, ignore_index=True),
        occurrences,
        found.forms,
        _rule(analysis, values),
        skipped,
        folder and folder / (pages.INDEX_PAGE if several else pages.SENSES_PAGE),
        *(compare_groups(occurrences, by, seed=seed) if by else ()),
    )
    if folder:
        _write(folder, result, induced, lines, found, by, sources=list(map(sense_tables.readable, paths)), seed=seed)
    return result


def reading_for(from_run: str | Path | None, language: str | None, **options: Any) -> Reading:
    """A run's way of reading text, under the user's options. Their own text names no language, so the run's holds."""
    if from_run is not None and language is None:
        language = open_run(from_run).info["language"]
    return resolve_reading(from_run, language=language, **options)


def _resolved(
    system: SystemSource | None,
    setting: Mapping[str, object] | None,
    from_run: str | Path | None,
    senses: int | None,
    seed: int | None,
) -> tuple[System, Setting]:
    inducer, values = resolve_setting(system, setting, from_run, default="senses", seed=seed)
    if not inducer.induces:
        raise WsdError(f"The system {inducer.name} learns from tags and induces no senses. Use it with wsd train.")
    if senses is not None and senses < 1:
        raise WsdError(f"--senses has {senses}, but it must be at least 1.")
    if senses and "senses" in inducer.parameters:
        values["senses"] = inducer.parameters["senses"].checked(senses, "--senses")
    return inducer, values


def _rule(analysis: Analysis, setting: Setting) -> str:
    kinds = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}
    chosen = [kind for letter, kind in kinds.items() if letter in str(setting.get("pos", "n"))]
    return content_rule(analysis.language, analysis.analyser).replace("nouns", ", ".join(chosen))


def _set_aside(instances: Sequence[Instance], language: str, n_lines: int) -> Array:
    """Per line: why it takes no part in the induction, or an empty string."""
    reasons = np.full(n_lines, "", dtype=object)
    if instances:
        # A passage that is repeated often must not decide whether the word is mostly a name.
        is_repeat = repeats(instances) & [bool(one.text) for one in instances]
        reasons[is_repeat] = REPEAT
        if has_names(list(compress(instances, ~is_repeat)), language):
            reasons[name_uses(instances, language)] = NAME
    return reasons


def _too_few(word: str, aside: Array, seen: int) -> str | None:
    if len(aside) < seen:
        log.info("%s: taking %s of %s occurrences (--max-contexts).", word, f"{len(aside):,}", f"{seen:,}")
    left = int(np.count_nonzero(aside == ""))
    if not seen:
        return "never occurs. Check its spelling and --language, or give --forms."
    if left >= FEWEST_OCCURRENCES:
        return None
    if len(aside) < min(seen, FEWEST_OCCURRENCES):
        return f"needs {FEWEST_OCCURRENCES} occurrences, and --max-contexts leaves it {len(aside)}."
    others = f" Another {len(aside) - left:,} are repeats or names, which --keep-all would use." * (left < len(aside))
    return f"is too rare: {left} of the {FEWEST_OCCURRENCES} occurrences needed.{others}"


def _write(
    out: Path,
    result: Induction,
    induced: Mapping[str, WordSenses],
    lines: Mapping[str, pd.DataFrame],
    found: Found,
    by: str | None,
    **record: object,
) -> None:
    several = len(found.seen) > 1
    folders = subfolders(induced) if several else dict.fromkeys(induced, ".")
    compared = {"groups.parquet": result.groups, "changes.parquet": result.changes} if by else {}
    files = [f"{place}/{name}" for place in folders.values() for name in WORD_FILES]
    files += [*compared, *[pages.INDEX_PAGE] * several]
    INDUCTION.start(out, folders, files, **record, forms=found.forms, skipped=result.skipped)
    for name, table in compared.items():
        save_table(table, out / name)
    changes: dict[Any, Any] = (
        {} if result.changes is None else result.changes.set_index("word").dropna().to_dict("index")
    )
    for word, one in induced.items():
        place, own = out / folders[word], lines[word]
        one.tagger.save(place)
        save_table(result.senses[result.senses["word"] == word], place / "senses.parquet")
        save_table(own, place / OCCURRENCES)
        sense_tables.write_graph(place / "graph.graphml", one)
        shown = own[own["set_aside"] != REPEAT].reset_index(drop=True)
        is_name = shown.pop("set_aside") == NAME
        pages.write_senses_page(
            place,
            word,
            one.tagger.analysis.language,
            one.on_lines(np.flatnonzero(~is_name), len(shown)),
            shown.assign(is_name=is_name),
            forms=found.forms[word],
            seen=found.seen[word],
            rule=result.rule,
            system=one.tagger.learnt.system,
            has_index=several,
            duplicates=len(own) - len(shown),
            by=by,
            change=changes.get(word),
        )
    if several:
        pages.write_index(
            out, result.senses, folders, result.skipped, by=by, groups=result.groups, changes=result.changes
        )
