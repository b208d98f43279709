"""Senses as groups of occurrences with like substitutes, after Amrami and Goldberg (2019).

Each occurrence gets a profile of unit length, so that an inner product says how alike two occurrences are, and the
inner product with a group's mean profile says how like its members an occurrence is on average.
"""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from wsd_core.arrays import Floats, Ints
from wsd_core.contextual.embedding import Embedded, check_same_model, directions, distinct_rows
from wsd_core.contextual.substitutes import Candidates
from wsd_core.induction.context_vectors import Bags
from wsd_core.weights import Weights

MOST_NODES = 2000
"""More occurrences are sampled, since the tree's cost grows with the square of its size."""
CUT_WITH_VECTORS, CUT_WITHOUT = 0.5, 0.65
STATE_SHARE = 0.4
"""Of the vectors' part in a profile, what goes to the state at the mask. The rest goes to the encoder's vector."""
SHARPNESS = 30
"""The factor on mean similarities when senses compete for an occurrence."""
N_NAMING = 10


class Profiles(NamedTuple):
    """A row per context. The two parts together have unit length, or are zero where the target was not found."""

    lemmas: tuple[str, ...]
    roots: csr_array
    """The square roots of the substitutes' probabilities, whose inner product is the Bhattacharyya coefficient."""
    vectors: Floats
    """It has no columns where no encoder is used."""
    recipe: str

    @property
    def found(self) -> Ints:
        return np.flatnonzero((np.diff(self.roots.indptr) > 0) | self.vectors.any(axis=1))


class MeanProfiles(NamedTuple):
    """A row per sense, largest first."""

    lemmas: tuple[str, ...]
    roots: Floats
    vectors: Floats
    sizes: Ints
    recipe: str


def make_profiles(
    candidates: Candidates, embedded: Embedded | None, *, top: int, temperature: float, vector_share: float
) -> Profiles:
    roots, recipe = _probabilities(candidates, top, temperature).sqrt(), candidates.recipe
    if embedded is None or not vector_share:
        return Profiles(candidates.lemmas, roots, np.zeros((roots.shape[0], 0), np.float32), recipe)
    parts = (candidates.states, STATE_SHARE), (embedded.vectors, 1 - STATE_SHARE)
    vectors = np.hstack([directions(part) * (share * vector_share) ** 0.5 for part, share in parts])
    return Profiles(candidates.lemmas, roots * (1 - vector_share) ** 0.5, vectors, f"{recipe} and {embedded.encoder}")


def naming_words(candidates: Candidates, *, temperature: float) -> Bags:
    """Each context's few best substitutes, with their probabilities."""
    return Bags.of(candidates.lemmas, _probabilities(candidates, N_NAMING, temperature))


def _probabilities(candidates: Candidates, top: int, temperature: float) -> csr_array:
    """A softmax over each context's `top` usable words, with those of one lemma added up."""
    is_usable = candidates.lemma >= 0
    is_kept = is_usable & (is_usable.cumsum(axis=1) <= top)
    scores = np.where(is_kept, candidates.scores, np.float32(-1e9))
    weights = np.exp((scores - scores.max(axis=1, keepdims=True)) / temperature)
    cells = is_kept.nonzero()[0], candidates.lemma[is_kept]
    shares = (weights / weights.sum(axis=1, keepdims=True))[is_kept]
    return csr_array((shares, cells), (len(scores), len(candidates.lemmas)))


class Tree(NamedTuple):
    """Average linkage over a word's distinct occurrences."""

    nodes: Ints
    """Their rows."""
    merges: Floats
    """As SciPy's `linkage` gives them."""
    mean_distance: float


def link_occurrences(profiles: Profiles, candidates: Candidates, *, seed: int) -> Tree:
    found = profiles.found
    nodes = found[distinct_rows(candidates.states[found], MOST_NODES, seed)]
    if len(nodes) < 2:
        return Tree(nodes, np.zeros((0, 4)), 0.0)
    roots = profiles.roots[nodes]
    dense = np.hstack([roots[:, np.unique(roots.indices)].toarray(), profiles.vectors[nodes]])
    distances = (1 - squareform(dense @ dense.T, checks=False)).clip(min=0)
    return Tree(nodes, linkage(distances, "average"), float(distances.mean()))


def cut_tree(
    tree: Tree, profiles: Profiles, *, senses: int, cut: float, adapt: float, min_share: float
) -> MeanProfiles:
    """The senses are the groups that stay `cut` apart, or else the `senses` large groups nearest the root."""
    n_nodes = len(tree.nodes)
    if n_nodes < 2:
        return _mean_profiles(profiles, tree.nodes, np.zeros(n_nodes, np.intp))
    if senses:
        group, n_kept = _large_groups(tree.merges, senses), senses
    else:
        cut = cut or (CUT_WITH_VECTORS if profiles.vectors.shape[1] else CUT_WITHOUT)
        # Some words vary more than others within a sense. A few occurrences say little about how much.
        trust = (n_nodes - 2) / (n_nodes + 8)
        group = fcluster(tree.merges, cut + adapt * trust * (tree.mean_distance - cut), "distance")
        n_kept = max(int((np.bincount(group) >= max(min_share * n_nodes, 1)).sum()), 1)
    sense = np.argsort(-np.bincount(group), kind="stable").argsort()[group]
    return _mean_profiles(profiles, tree.nodes[sense < n_kept], sense[sense < n_kept])


def _large_groups(merges: Floats, senses: int) -> Ints:
    """The first cut with so many large groups. The top of the tree mostly splits off stray occurrences."""
    n_nodes, children = len(merges) + 1, merges[:, :2].astype(np.intp)
    wanted, least, order = min(senses, n_nodes), n_nodes / (8 * senses), np.arange(n_nodes - 1.0)
    while True:
        is_large = np.concatenate([np.ones(n_nodes), merges[:, 3]]) >= least
        n_large = np.cumsum([1, *(is_large[children].sum(axis=1) - is_large[n_nodes:])[::-1]])
        if n_large.max() >= wanted:
            # By the merges' order, since their heights may tie.
            return fcluster(merges, n_nodes - 1.5 - (n_large >= wanted).argmax(), "monocrit", monocrit=order)
        least /= 2


def _mean_profiles(profiles: Profiles, rows: Ints, sense: Ints) -> MeanProfiles:
    sizes = np.bincount(sense)
    shares = (1 / sizes[sense]).astype(np.float32)
    means = csr_array((shares, (sense, rows)), (len(sizes), len(profiles.vectors)))
    return MeanProfiles(
        profiles.lemmas, (means @ profiles.roots).toarray(), means @ profiles.vectors, sizes, profiles.recipe
    )


def weigh_senses(model: MeanProfiles, profiles: Profiles, *, overlap: float) -> Weights:
    """Each context's best sense, and any other with at least `overlap` of that one's weight. Larger senses lead."""
    check_same_model(model.recipe, profiles.recipe)
    roots, weights = model.roots, np.zeros((len(profiles.vectors), len(model.sizes)))
    if model.lemmas != profiles.lemmas:
        _, ours, theirs = np.intersect1d(profiles.lemmas, model.lemmas, assume_unique=True, return_indices=True)
        roots = np.zeros((len(roots), len(profiles.lemmas)), roots.dtype)
        roots[:, ours] = model.roots[:, theirs]
    if weights.size:
        similarities = (profiles.roots @ roots.T + profiles.vectors @ model.vectors.T)[found := profiles.found]
        odds = np.sqrt(model.sizes) * np.exp(SHARPNESS * similarities, dtype=float)
        odds *= odds >= overlap * odds.max(axis=1, keepdims=True)
        weights[found] = odds / odds.sum(axis=1, keepdims=True)
    return Weights.from_dense(weights)
