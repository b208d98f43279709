from wsd_core.induction.hub_tree import scaled_graph as scaled_graph
