"""The co-occurrence graph, its hubs and its spanning tree."""
