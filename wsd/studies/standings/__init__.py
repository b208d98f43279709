"""One table of every system, under the same protocol, beside the published figures."""
