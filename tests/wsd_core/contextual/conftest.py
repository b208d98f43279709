import pytest

from wsd_core.contextual.source import find_source
from wsd_core.errors import WsdError


@pytest.fixture(scope="session")
def small_model():
    """The name of a small encoder, which is downloaded if need be."""
    name = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        source = find_source(name, "en", "cpu")
        from wsd_core.contextual.encoder import load_pretrained

        load_pretrained(source, 1)
    except WsdError as error:
        pytest.skip(str(error))
    return name
