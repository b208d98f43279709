"""HyperLex the plain way: networkx, one whole run per setting. The oracle, and the baseline of every benchmark."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import networkx as nx

TARGET = object()


def build_graph(contexts, p1, p2, p3, p4):
    used = [words for words in map(set, contexts) if len(words) >= p4]
    frequency = Counter(word for words in used for word in words)
    vertices = sorted((word for word in frequency if frequency[word] >= p2), key=lambda w: (-frequency[w], w))
    graph = nx.Graph()
    for rank, word in enumerate(vertices):
        graph.add_node(word, rank=rank, frequency=frequency[word])
    shared = Counter()
    for words in used:
        shared.update(combinations(sorted(word for word in words if frequency[word] >= p2), 2))
    for (u, v), count in shared.items():
        if count >= p1:
            rarer = min(frequency[u], frequency[v])
            if (weight := (rarer - count) / rarer) <= p3:
                graph.add_edge(u, v, weight=weight)
    return graph


def pick_hubs(graph, p5, p6, p7):
    total = sum(frequency for _, frequency in graph.nodes(data="frequency"))
    eligible, hubs = set(graph), []
    for word, frequency in graph.nodes(data="frequency"):
        if frequency / total < p7:
            break
        if word in eligible:
            weights = {other: edge["weight"] for other, edge in graph[word].items() if other in eligible}
            if len(weights) >= p5 and sum(weights.values()) / len(weights) <= p6 + 1e-9:
                hubs.append(word)
                eligible -= {word, *weights}
    return hubs


def score_words(graph, hubs):
    """Each word's hub number and score. Adds the target to the graph."""
    rank = dict(graph.nodes(data="rank"))
    for u, v, edge in graph.edges(data=True):
        edge["order"] = (edge["weight"], *sorted((rank[u], rank[v])))
    for place, (_, _, edge) in enumerate(sorted(graph.edges(data=True), key=lambda item: item[2]["order"])):
        edge["order"] = place
    graph.add_node(TARGET)
    graph.add_edges_from(((TARGET, hub) for hub in hubs), weight=0, order=-1)
    tree = nx.minimum_spanning_tree(graph, weight="order")
    tree.remove_node(TARGET)
    return {
        word: (number, 1 / (1 + distance))
        for number, hub in enumerate(hubs)
        for word, distance in nx.single_source_dijkstra_path_length(tree, hub).items()
    }


def hub_vector(scores, context):
    vector = defaultdict(float)
    for word in context:
        if word in scores:
            vector[scores[word][0]] += scores[word][1]
    return vector


def run(contexts, training_tags, n_test, p1, p2, p3, p4, p5, p6, p7):
    """The hubs, and an answer (or None) for each of the n_test contexts that follow the training ones."""
    graph = build_graph(contexts, p1, p2, p3, p4)
    hubs = pick_hubs(graph, p5, p6, p7)
    scores = score_words(graph, hubs)

    frequency, counts = Counter(), defaultdict(Counter)
    for context, tags in zip(contexts, training_tags, strict=False):
        vector = hub_vector(scores, context)
        top = min(vector, key=lambda hub: (-round(vector[hub], 9), hub), default=None)
        for tag in tags:
            frequency[tag] += Fraction(1, len(tags)) if len(tags) > 1 else 1
            if top is not None:
                counts[top][tag] += 1 / len(tags)
    mapping = {hub: {tag: count / row.total() for tag, count in row.items()} for hub, row in counts.items()}
    senses = sorted(frequency, key=lambda sense: (-frequency[sense], sense))

    answers = []
    for context in contexts[len(training_tags) :][:n_test]:
        totals = Counter()
        for hub, value in hub_vector(scores, context).items():
            for sense, share in mapping.get(hub, {}).items():
                totals[sense] += value * share
        answers.append(max(senses, key=lambda sense: round(totals[sense], 9), default=None))
    return hubs, answers


def inputs(corpus):
    """Per word, what the plain way starts from: (the product's lemmas, training tags, gold tags)."""
    from sweep.engine.plan import run_setting
    from wsd_core.corpus.contexts import split_by_word
    from wsd_core.systems.hyperlex import HYPERLEX

    words = split_by_word(corpus)
    analysed = run_setting(HYPERLEX, words, HYPERLEX.setting({}), ["words"])
    senses, found = defaultdict(list), {}
    for instance in corpus.instances:
        senses[instance.word].append(instance.senses)
    for (contexts, _, gold, *_), outputs in zip(words, analysed, strict=True):
        tags = [senses[contexts.word][place] for place in contexts.positions[: contexts.n_train]]
        found[contexts.word] = outputs["words"].lists(), tags, gold
    return found


def counts(word_inputs, setting):
    """How many hubs, and how many right answers."""
    contexts, training_tags, gold = word_inputs
    hubs, answers = run(contexts, training_tags, len(gold), **setting)
    return len(hubs), sum(answer in tags for answer, tags in zip(answers, gold, strict=True))
