"""What the paper reports."""

import tomllib
from importlib.resources import files

PUBLISHED = tomllib.loads(files(__package__).joinpath("published.toml").read_text(encoding="utf-8"))
GRIDS = tuple(PUBLISHED["best"])
CORPORA = {"tune": "S2LS", "test": "S3LS"}
