from wsd_core.graph.cooccurrence import Edges as Edges
