"""The tables of senses and occurrences, and the graph file."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from wsd.own_text.word_senses import WordSenses
from wsd_core.corpus import tables
from wsd_core.extraction.find import Occurrence
from wsd_core.files import replacing, writing
from wsd_core.graph.cooccurrence import Edges, Graph
from wsd_core.graph.word_clusters import to_networkx
from wsd_core.induction.context_vectors import membership
from wsd_core.induction.inventory import Decisions

GRAPH_WORDS = 1000


def readable(path: str | Path) -> str:
    """A file's name may hold bytes that are no text."""
    return os.fsencode(path).decode(errors="replace")


def senses_table(word: str, found: WordSenses) -> pd.DataFrame:
    sense = found.decisions.sense
    sizes = np.bincount(sense[sense >= 0])
    return pd.DataFrame(
        {
            "word": word,
            "sense": found.names,
            "size": sizes,
            "share": sizes / len(sense),
            "words": [[found.bags.lemmas[lemma] for lemma in own] for own in found.typical],
            "examples": [[found.occurrences[row].instance.text for row in rows] for rows in found.examples],
        }
    )


def occurrences_table(occurrences: Sequence[Occurrence], names: Sequence[str], decisions: Decisions) -> pd.DataFrame:
    instances = [occurrence.instance for occurrence in occurrences]
    heads = [instance.head or (None, None) for instance in instances]
    return pd.DataFrame(
        {
            "id": pd.array([instance.id for instance in instances], dtype="str"),
            "word": pd.array([instance.word for instance in instances], dtype="str"),
            "sense": pd.array(np.array([*names, None], dtype=object)[decisions.sense], dtype="str"),
            "confidence": decisions.confidence,
            "source": pd.array([readable(occurrence.source) for occurrence in occurrences], dtype="str"),
            "line": np.array([occurrence.line for occurrence in occurrences], dtype=np.int64),
            "target_start": pd.array([start for start, _ in heads], dtype="Int64"),
            "target_end": pd.array([end for _, end in heads], dtype="Int64"),
            "text": pd.array([instance.text for instance in instances], dtype="str"),
        }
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


def write_table(table: pd.DataFrame, path: Path, force: bool = False) -> None:
    with writing(path, force=force) as scratch:
        tables.write_table(table.round(4) if path.suffix.lower() in (".csv", ".tsv") else table, scratch)
