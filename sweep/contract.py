"""The contract that every built-in system meets, as a suite of checks for anyone's."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

import numpy as np

from sweep.engine.plan import run_setting
from sweep.engine.scheduler import Scheduler
from sweep.engine.tasks import Executor
from sweep.evaluation import resolve_setting
from sweep.executors.local import InProcess, Local
from sweep.spec.corpora import Reading, read_corpus
from sweep.spec.experiment import Rules
from sweep.spec.settings import Settings
from sweep.spec.systems import SystemSource
from sweep.spec.user_code import code_digest
from wsd_core.corpus.contexts import Training, Word
from wsd_core.errors import WsdError
from wsd_core.stages import Parameter, Setting, System, Value
from wsd_core.systems.text_stages import TOKENS

if TYPE_CHECKING:
    import pandas as pd

N_WORDS = 3
TIMEOUT = 300.0

type Found = list[list[Any]]
"""By setting and word: the answers and the clusters, or else the error."""


class _Suite:
    """Each check returns what is wrong, or None."""

    def __init__(self, system: System, setting: Setting, words: Sequence[Word], executor: Executor) -> None:
        self._system, self._setting, self._words, self._executor = system, setting, words, executor
        self._expected: list[Any] = []

    def _run(self, words: Sequence[Word], settings: Sequence[Setting], is_here: bool = False) -> Found:
        """In a child process, which may crash, unless `is_here`."""
        executor = InProcess() if is_here else self._executor
        scheduler = Scheduler(self._system, words, executor, rules=Rules(timeout=TIMEOUT))
        scores, verdicts = scheduler.examine(Settings.of(settings))
        return [
            [failure.message]
            if (failure := scores.failure(row))
            else [[one.answers.to_dense().round(6).tolist(), one.clusters.tolist()] for (one,) in by_word]
            for row, by_word in enumerate(verdicts)
        ]

    def runs(self) -> str | None:
        """It runs in another process, and returns what its stages must."""
        (self._expected,) = self._run(self._words, [self._setting])
        return next((found for found in self._expected if isinstance(found, str)), None)

    def repeats(self) -> str | None:
        """It gives the same result again, in this process."""
        if self._run(self._words, [self._setting], is_here=True) != [self._expected]:
            return "The results differ. Seed every generator, and do not go by the order of a set or by hash()."
        return None

    def keeps_words_apart(self) -> str | None:
        """A word's result does not depend on the words that ran before it."""
        # A leading stage may learn from all the words, so only their order can change.
        learns_from_all = any(stage.scope == "corpus" and stage is not TOKENS for stage in self._system.stages)
        groups = [self._words[::-1]] if learns_from_all else [[word] for word in reversed(self._words)]
        if [found for words in groups for found in self._run(words, [self._setting])[0]][::-1] != self._expected:
            return "The results differ. Keep nothing from one call for the next."
        return None

    def shares_work(self) -> str | None:
        """Settings that run together give what they give alone."""
        others = [
            self._setting | {one.name: value}
            for one in self._system.parameters.values()
            for value in _beside(one, self._setting[one.name])
            if not self._is_leading(one)
        ]
        settings, word = [self._setting, *others], self._words[:1]
        if self._run(word, settings) != [self._run(word, [setting])[0] for setting in settings]:
            return "The results differ. A stage must depend on nothing but its inputs and its parameters."
        return None

    def _is_leading(self, parameter: Parameter) -> bool:
        """Another value of such a parameter may mean another large model."""
        return any(parameter in stage.parameters.values() for stage in self._system.stages if stage.scope == "corpus")

    def leaves_inputs(self) -> str | None:
        """No built-in stage changes its inputs. Yours are given copies."""
        stages = [stage for stage in self._system.stages if stage.scope == "setting" and stage.is_built_in]
        for stage in stages:
            (inputs,) = run_setting(self._system, self._words[:1], self._setting, stage.inputs)
            before = _arrays(inputs)
            stage.function(
                *(inputs[name] for name in stage.inputs),
                **{key: self._setting[one.name] for key, one in stage.parameters.items()},
            )
            if _arrays(inputs) != before:
                return f"The stage {stage.name} changed an input, which other settings share."
        return None

    def induces_without_tags(self) -> str | None:
        """Its clusters do not depend on the training tags."""
        untagged = [
            word._replace(training=Training.from_tags([("one",)] * word.training.n_train, word.training.n_test))
            for word in self._words
        ]
        found = self._run(untagged, [self._setting])[0] if self._system.induces else self._expected
        if [one[1] for one in found] != [one[1] for one in self._expected]:
            return "The clusters change with the training tags, so they are not induced."
        return None

    def can_be_resumed(self) -> str | None:
        """Its code has a checksum that running it does not change."""
        before = code_digest(self._system)
        self._run(self._words[-1:], [self._setting], is_here=True)
        if code_digest(self._system) != before:
            return "It refers to a global that changes or cannot be pickled, so stored results may not be reused."
        return None

    def takes_awkward_words(self) -> str | None:
        """It takes a word with a single context, with contexts that are all the same, or with no content word."""
        contexts = self._words[0].contexts
        first = contexts.instances[0]._replace(senses=("one",), tokens=None, lemmas=None)
        bare = first._replace(text=contexts.word.partition(".")[0], head=None)
        for case, instance, count in (
            ("a single context", first, 1),
            ("identical contexts", first, 12),
            ("no content word", bare, 12),
        ):
            instances = [instance._replace(id=str(n), split="train" if n % 2 else "test") for n in range(count)]
            ((found,),) = self._run([Word.of(contexts.word, instances, contexts.language, None)], [self._setting])
            if isinstance(found, str):
                return f"With {case}, {found} min_contexts spares a system the smallest words."
        return None


CHECKS: dict[Callable[[_Suite], str | None], str] = {
    **dict.fromkeys((_Suite.runs, _Suite.repeats, _Suite.keeps_words_apart, _Suite.shares_work), "failed"),
    **dict.fromkeys((_Suite.leaves_inputs, _Suite.induces_without_tags), "failed"),
    **dict.fromkeys((_Suite.can_be_resumed, _Suite.takes_awkward_words), "warning"),
}
"""Each with its status where it finds something. What only costs time, or only some corpora meet, is a warning."""


def _beside(parameter: Parameter, value: Value) -> list[Value]:
    """Another value that the parameter may take, if one is easily found."""
    if isinstance(value, bool):
        return [not value]
    near = [value + 1, value - 1] if isinstance(value, int) else [value * 0.8] if isinstance(value, float) else []
    allowed = parameter.choices or [number for number in near if parameter.low <= number <= parameter.high]
    return [other for other in allowed if other != value][:1]


def _arrays(value: object) -> object:
    """The contents of every array in a stage's inputs."""
    if isinstance(value, Mapping | tuple | list):
        return [_arrays(item) for item in (value.values() if isinstance(value, Mapping) else value)]
    return value.tobytes() if isinstance(value, np.ndarray) else None


def check_system(
    system: SystemSource, setting: Mapping[str, object] | None = None, *, corpus: Any = "sample-tune"
) -> pd.DataFrame:
    """Check that a system meets the contract on which shared work, Ray and resuming rely.

    Args:
        system: A built-in name, `module:name`, a `System`, or a function from contexts to clusters.
        setting: Values in place of its defaults.
        corpus: Its first three words are used. Give your own if the system needs its columns or its language.

    Returns:
        A row per check, with its `check`, its `status` (passed, warning, failed or skipped) and any `problem`.

    >>> set(check_system("mfs").status)
    {'passed'}
    """
    import pandas as pd

    resolved, values = resolve_setting(system, setting, None)
    words = read_corpus(corpus, Reading()).words[:N_WORDS]
    rows: list[tuple[str | None, str, str | None]] = []
    with closing(Local()) as executor:
        suite = _Suite(resolved, values, words, executor)
        for check, status in CHECKS.items():
            # The later checks compare results, which means nothing unless it runs and repeats.
            if any(row[1] == "failed" for row in rows[:2]):
                rows.append((check.__doc__, "skipped", None))
                continue
            try:
                problem = check(suite)
            except WsdError as error:
                problem = str(error)
            rows.append((check.__doc__, status if problem else "passed", problem))
    return pd.DataFrame(rows, columns=["check", "status", "problem"])
