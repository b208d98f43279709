"""Tag new text with saved senses."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from sweep.spec.systems import SystemSource
from wsd.own_text import sense_tables
from wsd.own_text.corrections import MOST_UNTAGGED, Lines, learn_and_answer
from wsd.own_text.examples import Examples, lessons, read_examples
from wsd.own_text.folder import Sources, as_paths, model_folders
from wsd.own_text.taggers import Tagger, answer, checksums, system_for
from wsd_core.arrays import Flags
from wsd_core.corpus.model import Instance
from wsd_core.corpus.results import OCCURRENCES, TOP_FILES, WORD_FILES
from wsd_core.corpus.tables import check_table_name
from wsd_core.errors import WsdError
from wsd_core.extraction.artefacts import name_uses
from wsd_core.extraction.find import find_occurrences
from wsd_core.files import check_not_input
from wsd_core.garbage import collector_paused
from wsd_core.induction.inventory import Decisions
from wsd_core.text.pipelines import with_tokens

log = logging.getLogger(__name__)


@collector_paused()
def tag(
    model: str | Path,
    sources: Sources,
    *,
    examples: str | Path | pd.DataFrame | None = None,
    out: str | Path | None = None,
    force: bool = False,
    system: SystemSource | None = None,
    encoding: str | None = None,
    text_column: str = "text",
) -> pd.DataFrame:
    """Tag new text with saved senses.

    Args:
        model: A folder that `induce` or `train` wrote, or one word's subfolder.
        sources: Files, folders, or `-` for standard input.
        examples: Tagged lines to learn from: a DataFrame, or a file such as the page's export. They may rename, add,
            split and merge senses, and move lines. The model's own answer is then in `induced_sense`.
        out: A .csv, .tsv, .jsonl or .parquet file to write the table to.
        force: Replace `out` although it has other content. An input is never replaced.
        system: Your own system, if it made the model. A model file never causes an import.
        encoding: The files' encoding, in place of the one that is detected.
        text_column: A table's column of text.

    Returns:
        A row per occurrence of the model's words, in input order, with its `sense` and `confidence`.

    >>> import wsd
    >>> _ = wsd.train("sample-tune", "tagger")
    >>> _ = Path("new.txt").write_text("The crane left its nest in the marsh.")
    >>> wsd.tag("tagger", "new.txt").sense.tolist()
    ['bird']
    """
    paths, folders = as_paths(sources), model_folders(Path(model))
    inputs = [
        *paths,
        *as_paths(examples if isinstance(examples, str | Path) else ()),
    ]
    inputs += [Path(model, name) for name in TOP_FILES] + [folder / name for folder in folders for name in WORD_FILES]
    if out is not None:
        check_table_name(Path(out))
        check_not_input(Path(out), inputs)
    taggers = [Tagger.load(folder) for folder in folders]
    maker = system_for(taggers, system)
    words, (language, _, analyser, literal) = [tagger.word for tagger in taggers], taggers[0].analysis
    forms = {tagger.word: tagger.forms for tagger in taggers if tagger.forms}
    taught = [Examples()] * len(words) if examples is None else read_examples(examples, taggers, encoding, text_column)
    found = find_occurrences(
        paths,
        words,
        language=language,
        analyser=analyser,
        literal=literal,
        encoding=encoding,
        forms=forms,
        text_column=text_column,
    )
    taggers[0].analysis.check(found)
    if absent := [word for word in words if not found.seen[word]]:
        log.warning("The text has no occurrence of %s.", ", ".join(absent))

    texts = [[one.instance for one in found.occurrences[word]] for word in words]
    of_examples = answer(taggers, maker, [given.instances for given in taught])
    answered = zip(answer(taggers, maker, texts), of_examples, strict=True)
    table, parts = sense_tables.occurrences_table([one for word in words for one in found.occurrences[word]]), []
    for folder, tagger, own, given, (induced, of_given) in zip(folders, taggers, texts, taught, answered, strict=True):
        names, decisions, is_name = tagger.names, induced, _names_set_apart(tagger, own)
        if given.instances and own:
            learnt, new, keys = lessons(tagger, given, of_given), Lines(own, induced), checksums(own)
            untagged = (_own_text(folder, tagger) or new).then(learnt.untagged)
            names, decisions = learn_and_answer(tagger, learnt.examples, untagged, new, learnt.page_names)
            decisions = decisions.take(np.where(np.isin(keys, learnt.senseless), -1, np.arange(len(own))))
            is_name = np.where(np.isin(keys, learnt.settled), np.isin(keys, learnt.names), is_name)
        elif examples is not None and own:
            log.warning("%s has no example, so the model's senses stay.", tagger.word)
        rows = np.where(is_name, -1, np.arange(len(own)))
        aside = np.where(is_name, sense_tables.NAME, "")
        parts.append(sense_tables.with_senses(table[table["word"] == tagger.word], names, decisions.take(rows), aside))
        if examples is not None:
            parts[-1].insert(3, "induced_sense", sense_tables.named(tagger.names, induced.take(rows).sense))
    table = pd.concat(parts, ignore_index=True)
    if len(parts) > 1:
        table = table.iloc[np.lexsort((table["line"], table["source"].factorize()[0]))].reset_index(drop=True)
    if out is not None:
        sense_tables.save_table(table, Path(out), inputs=inputs, force=force)
    return table


def _names_set_apart(tagger: Tagger, instances: Sequence[Instance]) -> Flags:
    """The uses in proper names, unless the model has senses for those."""
    return name_uses(instances, tagger.analysis.language) if tagger.has_names else np.zeros(len(instances), np.bool_)


def _own_text(folder: Path, tagger: Tagger) -> Lines | None:
    """A sample of the lines from which the senses were induced, if they are still beside the model."""
    path, columns = folder / OCCURRENCES, ["text", "target_start", "target_end", "sense", "confidence"]
    if not path.exists():
        return None
    try:
        table = pd.read_parquet(path)
    except (OSError, ValueError) as error:
        raise WsdError(f"{path}: is damaged ({error}). Remove it, or run wsd induce again.") from error
    table = (table[table["set_aside"].isna()] if "set_aside" in table else table)[columns].dropna()
    table = table.sample(min(len(table), MOST_UNTAGGED), random_state=0)
    instances = [
        Instance(str(row), tagger.word, text, "base", head=(int(start), int(end)))
        for row, text, start, end in table[columns[:3]].itertuples()
    ]
    if tagger.analysis.analyser:
        instances = list(with_tokens(instances, tagger.analysis.analyser, tagger.analysis.language))
    sense = pd.Index(tagger.names).get_indexer(pd.Index(table["sense"]))
    return Lines(instances, Decisions(sense, table["confidence"].to_numpy())) if instances else None
