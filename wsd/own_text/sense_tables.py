"""The tables of senses and occurrences, and the graph file."""

import os
from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wsd.own_text.word_senses import WordSenses
from wsd_core.arrays import Array, Ints
from wsd_core.corpus.formats.columns import tells_the_tag
from wsd_core.corpus.formats.table import columns_frame
from wsd_core.corpus.model import Instance
from wsd_core.corpus.tables import DELIMITED, column_name, write_table
from wsd_core.errors import WsdError, alternatives
from wsd_core.extraction.find import Occurrence
from wsd_core.files import replacing, writing
from wsd_core.graph.cooccurrence import Edges, Graph
from wsd_core.graph.word_clusters import to_networkx
from wsd_core.induction.context_vectors import membership
from wsd_core.induction.inventory import Decisions

GRAPH_WORDS = 1000
NAME, REPEAT = "name", "repeat"
"""Why a line may be set aside."""
_RESERVED = ("induced_sense", "page_sense", "renamed_senses", "is_name", "checked", "left", "form", "right")
"""Columns of `tag` and of the page's export."""
_CLASHING = "source_"
"""What `columns_frame` puts before a name that is taken."""


def readable(path: str | Path) -> str:
    """A file's name may hold bytes that are no text."""
    return os.fsencode(path).decode(errors="replace")


def senses_table(found: WordSenses, instances: Sequence[Instance]) -> pd.DataFrame:
    sense = found.decisions.sense
    sizes = np.bincount(sense[sense >= 0])
    table = pd.DataFrame(
        {
            "word": found.tagger.word,
            "sense": found.names,
            "size": sizes,
            "share": sizes / len(sense),
            "words": [[found.bags.lemmas[lemma] for lemma in own] for own in found.typical],
            "examples": [[instances[row].text for row in rows] for rows in found.examples],
        }
    )
    return table.assign(substitutes=pd.Series(found.substitutes)) if any(found.substitutes) else table


def occurrences_table(occurrences: Sequence[Occurrence]) -> pd.DataFrame:
    """Where each occurrence stands, and its source's other facts about it. The senses are still to be filled in."""
    instances = [occurrence.instance for occurrence in occurrences]
    heads = np.fromiter(chain.from_iterable([one.head or (-1, -1) for one in instances]), np.int64).reshape(-1, 2)
    starts, ends = (pd.arrays.IntegerArray(own.copy(), own < 0) for own in heads.T)
    sources, empty = map(cache(readable), [one.source for one in occurrences]), np.full(len(instances), None)
    columns: dict[str, Any] = {
        "id": pd.array([instance.id for instance in instances], dtype="str"),
        "word": pd.array([instance.word for instance in instances], dtype="str"),
        "sense": empty,
        "confidence": empty,
        "source": pd.array(list(sources), dtype="str"),
        "line": np.array([occurrence.line for occurrence in occurrences], dtype=np.int64),
        "target_start": starts,
        "target_end": ends,
        "text": pd.array([instance.text or " ".join(instance.lemmas or ()) for instance in instances], dtype="str"),
        "set_aside": empty,
    }
    facts = (
        columns_frame(instances, taken=[*columns, *_RESERVED])
        if instances
        else pd.DataFrame({"file": pd.array([], dtype="string")})
    )
    return pd.concat([pd.DataFrame(columns), facts], axis=1)


def with_senses(table: pd.DataFrame, names: Sequence[str], decisions: Decisions, aside: Array) -> pd.DataFrame:
    """`aside` has a reason for each line that is set aside, and an empty string for the others."""
    return table.assign(
        sense=named(names, decisions.sense),
        confidence=decisions.confidence,
        set_aside=pd.array([reason or None for reason in aside.tolist()], dtype="str"),
    )


def named(names: Sequence[str], sense: Ints) -> Any:
    return pd.array([*names, None], dtype="str")[sense]


def metadata_column(table: pd.DataFrame, name: str) -> str:
    """The column that a user means, whose header may have had capitals, or a name that the table itself uses."""
    for column in (_CLASHING + column_name(name), name, column_name(name)):
        if column in table and column not in ("sense", "confidence", "set_aside"):
            return column
    if tells_the_tag(column_name(name), is_tagged=True):
        raise WsdError(
            f"--by has {name}, but a column of that name is left out on reading, since it may give a sense away. "
            "If your files have one, rename it."
        )
    facts = [column.removeprefix(_CLASHING) for column in table.loc[:, "set_aside":].columns[1:]]
    raise WsdError(
        f"--by has {name}, but the occurrences have no such column or attribute. {alternatives(name, facts)}"
    )


def write_graph(path: Path, found: WordSenses) -> None:
    """The graph of the most frequent words. Each has the sense in which it is commonest for that sense's size."""
    import networkx as nx

    counts, edges = found.graph.counts, found.graph.edges
    kept = edges.second < GRAPH_WORDS
    edges = Edges(edges.first[kept], edges.second[kept], edges.weight[kept])
    counts = counts._replace(
        vertices=counts.vertices[:GRAPH_WORDS], frequency=counts.frequency[:GRAPH_WORDS], edges=edges
    )
    network = to_networkx(Graph(counts, len(edges.weight)), found.tree)
    members = membership(found.decisions.sense, len(found.names))
    rates = (members @ found.bags.matrix.sign()).toarray() / members.sum(axis=1)[:, None]
    senses = {found.bags.lemmas[w]: found.names[rates[:, w].argmax()] for w in np.flatnonzero(rates.any(axis=0))}
    nx.set_node_attributes(network, senses, "sense")
    with replacing(path) as scratch:
        nx.write_graphml(network, scratch)


def save_table(table: Any, path: Path, **guards: Any) -> None:
    """`guards` are the options of `writing`."""
    with writing(path, **guards) as scratch:
        write_table(table.round({"confidence": 4}) if path.suffix.lower() in DELIMITED else table, scratch)
