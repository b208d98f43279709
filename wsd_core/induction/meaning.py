from wsd_core.arrays import scale_to_unit_rows as unit_rows
from wsd_core.induction.context_vectors import Bags, bag_words, embed_contexts, membership

__all__ = ["Bags", "bag_words", "embed_contexts", "membership", "unit_rows"]
