"""What a bundled experiment does on a machine without the Senseval corpora."""

import logging
import sys

import typer

from sweep.spec.experiment import bundled_corpora
from wsd_core.corpus.datasets.registry import status
from wsd_core.errors import WsdError

log = logging.getLogger(__name__)

REAL = ("s2ls", "s3ls")
SAMPLE = ("sample-tune", "sample-test")
NOTICE = (
    "The Senseval corpora are not installed, so this run uses the bundled sample, which is model-written and "
    "model-labelled. Its scores say nothing about real data. `make data` (wsd data fetch) installs the corpora."
)


def needs_sample(experiment: str) -> bool:
    """Offer the download first. Corpora that are half there are never replaced: reading them reports it."""
    if bundled_corpora(experiment) != set(REAL) or any(status(name) != "absent" for name in REAL):
        return False
    question = "Senseval-2 and Senseval-3 are not installed. Download them from GitHub now?"
    if not (sys.stdin.isatty() and sys.stderr.isatty() and typer.confirm(question, err=True)):
        return True
    from wsd_core.corpus.datasets.installing import fetch

    try:
        fetch(REAL)
    except WsdError as error:
        log.warning("%s", error)
        return True
    return False
