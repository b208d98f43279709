"""Running many settings so that they share their work, and choosing among them."""
