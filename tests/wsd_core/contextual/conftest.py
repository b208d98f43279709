import pytest

from wsd_core.contextual.source import find_source
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus
from wsd_core.errors import WsdError


def downloaded(name):
    try:
        source = find_source(name, "cpu")
        from wsd_core.contextual.encoder import load_pretrained

        load_pretrained(source, 1)
    except WsdError as error:
        pytest.skip(str(error))
    return name


@pytest.fixture(scope="session")
def small_model():
    return downloaded("sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture(scope="session")
def small_masked_model():
    return downloaded("distilbert/distilbert-base-uncased")


@pytest.fixture(scope="session")
def bass():
    instances = load_corpus("sample-test").instances
    return Corpus("bass", tuple(instance for instance in instances if instance.word == "bass.n"))
