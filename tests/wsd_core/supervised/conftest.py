import pytest

from sweep.engine.plan import run_setting
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.model import Corpus, Instance


@pytest.fixture(scope="session")
def answers_of():
    """Run a system on one word, and give each test context's senses. A training row is (text, *tags)."""

    def run(system, train, test, *, word="bank", language="en", documents=None, **changes):
        rows = [(text, "train", tuple(tags)) for text, *tags in train] + [(text, "test", ()) for text in test]
        instances = tuple(
            Instance(str(number), word, *row, document=(documents or {}).get(number)) for number, row in enumerate(rows)
        )
        (only,) = split_by_word(Corpus("test", instances, language))
        (outputs,) = run_setting(system, [only], system.setting(changes), ["answers"])
        answers = [
            "+".join(sorted(sense for sense, weight in zip(only.training.senses, row, strict=True) if weight))
            for row in outputs["answers"].to_dense()
        ]
        return [answer for _, answer in sorted(zip(only.contexts.positions[only.contexts.test], answers, strict=True))]

    return run
