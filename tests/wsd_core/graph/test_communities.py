"""Louvain and Chinese Whispers, the systems built on them, and the graph as networkx."""

import json
from functools import partial

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sweep.engine.plan import run_setting
from sweep.evaluation import evaluate
from tests import plain_hyperlex as plain
from tests.wsd_core.graph.test_hyperlex import corpus_of, random_corpus
from wsd_core.corpus.contexts import split_by_word
from wsd_core.graph.communities import chinese_whispers, louvain
from wsd_core.graph.word_clusters import to_networkx
from wsd_core.systems.communities import CHINESE_WHISPERS, LOUVAIN
from wsd_core.systems.hyperlex import HYPERLEX

methods = pytest.mark.parametrize("method", [partial(louvain, resolution=1.0), chinese_whispers])
systems = pytest.mark.parametrize("system", [LOUVAIN, CHINESE_WHISPERS], ids=lambda system: system.name)


def arrays(graph):
    edges = np.array(graph.edges, dtype=np.int32).reshape(-1, 2)
    strength = np.array([weight for *_, weight in graph.edges(data="weight", default=1.0)])
    return len(graph), *edges.T, strength


def graph_and_model(system, corpus, **setting):
    (found,) = run_setting(system, split_by_word(corpus), system.setting(setting), ["graph", "model"])
    return found["graph"], found["model"]


@methods
def test_cliques_are_found_largest_first(method):
    graph = nx.disjoint_union_all(map(nx.complete_graph, [1, 4, 6, 4]))
    graph.add_edges_from([(4, 5), (10, 11)], weight=0.1)
    assert method(*arrays(graph), seed=0).tolist() == [3] + [1] * 4 + [0] * 6 + [2] * 4


@methods
def test_strength_decides(method):
    square = 4, np.array([0, 1, 2, 3]), np.array([1, 2, 3, 0])
    assert method(*square, np.array([0.9, 0.1, 0.9, 0.1]), seed=0).tolist() == [0, 0, 1, 1]
    assert method(*square, np.array([0.1, 0.9, 0.1, 0.9]), seed=0).tolist() == [0, 1, 1, 0]


@methods
@pytest.mark.parametrize("n_nodes", [0, 1, 3])
def test_nodes_without_edges_stay_alone(method, n_nodes):
    assert method(*arrays(nx.empty_graph(n_nodes)), seed=0).tolist() == list(range(n_nodes))


@methods
def test_the_seed_is_all_the_chance(method):
    ring = arrays(nx.cycle_graph(60))
    assert method(*ring, seed=0).tolist() == method(*ring, seed=0).tolist() != method(*ring, seed=1).tolist()


def test_louvain_matches_the_modularity_of_networkx_and_heeds_resolution():
    graph = nx.planted_partition_graph(6, 30, 0.3, 0.03, seed=0)
    labels = louvain(*arrays(graph), resolution=1.0, seed=0)
    ours = [set(np.flatnonzero(labels == label)) for label in range(labels.max() + 1)]
    theirs = nx.community.louvain_communities(graph, seed=0)
    assert nx.community.modularity(graph, ours) > nx.community.modularity(graph, theirs) - 0.01
    assert louvain(*arrays(graph), resolution=10.0, seed=0).max() > labels.max()


@systems
@given(seed=st.integers(0, 10**6))
def test_a_word_scores_the_share_of_its_strength_inside_its_community(system, seed):
    graph, model = graph_and_model(system, random_corpus(seed), p1=1, p4=0, p3=0.7, seed=seed)
    network = to_networkx(graph, model)
    communities = nx.utils.groups(nx.get_node_attributes(network, "hub"))
    assert len(communities) == len(model.hubs)
    for hub, members in communities.items():
        assert hub == next(word for word in network if word in members)
        for word in members:
            inside = network.subgraph(members).degree(word, "strength")
            assert network.nodes[word]["score"] == pytest.approx(inside / network.degree(word, "strength"))
    assert not any("hub" in network.nodes[word] for word in nx.isolates(network))


@systems
def test_two_topics_become_two_senses(system):
    train = [("abcd", "x"), ("efgh", "y")] * 3
    scores = evaluate(corpus_of(train, [("abe", "x"), ("gz", "y")]), system).scores
    assert (scores["recall"], scores["hubs"], scores["ari"]) == (1, 2, 1)


@systems
def test_results_do_not_depend_on_the_hash_seed(system, wsd_command):
    arguments = "evaluate", "sample-tune", "--system", system.name, "--json"
    found = json.loads(wsd_command(*arguments, env={"PYTHONHASHSEED": 7}).stdout)
    expected = evaluate("sample-tune", system).scores
    assert {name: found[name] for name in expected} == expected


def test_the_exported_graph_is_the_plain_one_and_survives_graphml(tmp_path):
    contexts = [("abé<", "x"), ("abé", "x"), ("a<", "x"), ("cd", "y"), ("cd", "y"), ("z", "y")]
    sizes = {"p1": 1, "p2": 1, "p3": 0.5, "p4": 1}
    graph, model = graph_and_model(HYPERLEX, corpus_of(contexts), **sizes, p5=1)
    nx.write_graphml(to_networkx(graph, model), tmp_path / "graph.graphml")
    found = nx.read_graphml(tmp_path / "graph.graphml")

    expected = plain.build_graph([lemmas for lemmas, _ in contexts], **sizes)
    assert list(found.nodes(data="frequency")) == list(expected.nodes(data="frequency"))
    assert nx.utils.edges_equal(found.edges(data="weight"), expected.edges(data="weight"))
    scores = plain.score_words(expected, ["a", "c"])
    assert {word: (data["hub"], data["score"]) for word, data in found.nodes.items() if word != "z"} == {
        word: ("ac"[hub], score) for word, (hub, score) in scores.items()
    }
    assert found.nodes["z"] == {"frequency": 1}
    assert to_networkx(graph).nodes["a"] == {"frequency": 3}
