"""The k-nearest-neighbour system of Şerban and Tătar (2004). The defaults are the published system."""

from wsd_core.stages import Model, Parameter, Stage, System
from wsd_core.supervised.neighbours import (
    SECOND_ANSWER_RULES,
    answer_one_or_two,
    choose_examples,
    find_neighbours,
    number_roots,
    root_vectors,
    score_senses,
    sense_votes,
)
from wsd_core.systems.text_stages import UNTAGGED_TOKENS

K = Parameter("k", 3, "the number of neighbours", low=1)
TFIDF = Parameter("tfidf", False, "the choice of tf-idf over raw counts")
WINDOW = Parameter("window", 0, "the number of tokens kept on each side of the target (0: all)", low=0)
U_AS_SENSE = Parameter("u_as_sense", False, "the choice of U (unassignable) as a sense of its own")
ALL_TAGS = Parameter("all_tags", False, "the choice of all a neighbour's tags over its first")
SECOND_ANSWER = Parameter(
    "second_answer", "published", "the rule for adding a second answer", choices=SECOND_ANSWER_RULES
)

KNN = System(
    "knn",
    [
        UNTAGGED_TOKENS,
        Stage("roots", number_roots, ["tokens", "contexts"], scope="corpus"),
        Stage("vectors", root_vectors, ["tokens", "roots"], {"window": WINDOW, "tfidf": TFIDF}),
        Stage("examples", choose_examples, ["training"], {"u_as_sense": U_AS_SENSE}),
        Stage("neighbours", find_neighbours, ["vectors", "examples"], {"k": K}, scope="siblings"),
        Stage("scores", score_senses, ["neighbours", "examples"], {"all_tags": ALL_TAGS}),
        Stage("answers", answer_one_or_two, ["scores", "examples", "training"], {"rule": SECOND_ANSWER}),
        Stage("votes", sense_votes, ["scores", "examples", "training"]),
    ],
    # It learns nothing: a tagger keeps the examples themselves.
    model=Model({}, weights="votes"),
)
