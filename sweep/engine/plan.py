"""Running a system's stages for many settings, so that each distinct piece of work is done once."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, MutableMapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sweep.spec.settings import Settings
from wsd_core.arrays import Ints
from wsd_core.corpus.contexts import Word
from wsd_core.stages import Setting, Stage, System

Outputs = Mapping[str, Any]


class Plan(NamedTuple):
    """The stages that the wanted outputs need."""

    corpus_stages: list[Stage]
    word_stages: list[Stage]
    recurring: frozenset[str]
    """The word stages whose outputs may be asked for again, and so are worth keeping."""
    inputs: frozenset[str]
    """What must be at hand for a word before its stages run."""

    @classmethod
    def of(cls, system: System, wanted: Collection[str], given: Collection[str] = ()) -> Plan:
        needed, stages = set(wanted), list[Stage]()
        for stage in reversed(system.stages):
            if stage.name in needed and stage.name not in given:
                stages.insert(0, stage)
                needed.update(stage.inputs)
        word_stages = [stage for stage in stages if stage.scope != "corpus"]
        named = set(wanted).union(*(stage.inputs for stage in word_stages))
        return cls(
            [stage for stage in stages if stage.scope == "corpus"],
            word_stages,
            _recurring(word_stages),
            frozenset(named - {stage.name for stage in word_stages}),
        )


def parameter_names(stages: Sequence[Stage]) -> list[str]:
    return [parameter.name for stage in stages for parameter in stage.parameters.values()]


def _recurring(stages: Sequence[Stage]) -> frozenset[str]:
    """Below a siblings stage, outputs are many and later batches differ. Only a side branch repeats there."""
    ancestors: dict[str, set[str]] = {}
    branching, siblings, recurring = set[str](), set[str](), set[str]()
    for stage in stages:
        lineage = ancestors[stage.name] = {stage.name}.union(*(ancestors.get(name, ()) for name in stage.inputs))
        if stage.parameters:
            branching.add(stage.name)
        if stage.scope == "siblings":
            siblings.add(stage.name)
        if not lineage & siblings or not branching <= lineage:
            recurring.add(stage.name)
    return frozenset(recurring)


class CorpusStages:
    """Runs the leading stages on all words at once, and remembers their outputs."""

    def __init__(self, plan: Plan, words: Sequence[Word]) -> None:
        self._plan = plan
        self._given: dict[str, Sequence[Any]] = {
            "contexts": [word.contexts for word in words],
            "training": [word.training for word in words],
        }
        self._done: dict[Hashable, Sequence[Any]] = {}

    def inputs(self, setting: Setting) -> list[dict[str, Any]]:
        """Per word, what its own stages start from."""
        columns = dict(self._given)
        keys: dict[str, Hashable] = {"contexts": None}
        for stage in self._plan.corpus_stages:
            values = {argument: setting[parameter.name] for argument, parameter in stage.parameters.items()}
            key = keys[stage.name] = (stage.name, *(keys[name] for name in stage.inputs), *values.values())
            if key not in self._done:
                self._done[key] = stage.function(*(columns[name] for name in stage.inputs), **values)
            columns[stage.name] = self._done[key]
        names = self._plan.inputs & columns.keys()
        return [{name: columns[name][word] for name in names} for word in range(len(columns["contexts"]))]


class Walk:
    """One word's stages over many settings, depth first: only the current branch's outputs are held.

    `finish(rows, outputs)` is called for each group of settings that took the same path, and
    `fail(rows, error)` for each that raised. Between branches that share no unkept work, `go_on()` may
    cut the walk short.
    """

    def __init__(
        self,
        plan: Plan,
        settings: Settings,
        cache: MutableMapping[Hashable, Any],
        finish: Callable[[Ints, Outputs], None],
        fail: Callable[[Ints, Exception], None],
        go_on: Callable[[], bool] = lambda: True,
    ) -> None:
        self._plan, self._settings, self._cache = plan, settings, cache
        self._finish, self._fail, self._go_on = finish, fail, go_on
        self._outputs: dict[str, Any] = {}
        self._keys: dict[str, Hashable] = {}

    def run(self, inputs: Outputs, key: Hashable) -> None:
        """`key` names these inputs in the cache."""
        self._outputs, self._keys = dict(inputs), dict.fromkeys(inputs, key)
        self._descend(0, np.arange(len(self._settings)), may_stop=True)

    def _descend(self, depth: int, rows: Ints, may_stop: bool) -> None:
        stages = self._plan.word_stages
        try:
            # Most calls are for stages that do not branch, so those get the shortest path.
            while depth < len(stages) and not (stage := stages[depth]).parameters:
                self._keys[stage.name], self._outputs[stage.name] = self._call(stage, {}, ())
                depth += 1
            if depth == len(stages):
                self._finish(rows, self._outputs)
                return
        except Exception as error:  # noqa: BLE001 - a failed setting is a result
            self._fail(rows, error)
            return
        by_siblings = stage.scope == "siblings"
        branches = self._together(stage, rows) if by_siblings else self._in_turn(stage, rows, may_stop)
        for branch, self._keys[stage.name], self._outputs[stage.name] in branches:
            self._descend(depth + 1, branch, may_stop and not by_siblings)

    def _in_turn(self, stage: Stage, rows: Ints, may_stop: bool) -> Iterator[tuple[Ints, Hashable, Any]]:
        for branch in self._settings.branches(parameter_names([stage]), rows):
            if may_stop and not self._go_on():
                return
            values = {name: self._settings.value(p.name, branch[0]) for name, p in stage.parameters.items()}
            try:
                key, output = self._call(stage, values, tuple(values.values()))
            except Exception as error:  # noqa: BLE001
                self._fail(branch, error)
            else:
                yield branch, key, output

    def _together(self, stage: Stage, rows: Ints) -> Iterator[tuple[Ints, Hashable, Any]]:
        siblings = self._settings.take(rows)
        values = {name: siblings.column(parameter.name) for name, parameter in stage.parameters.items()}
        try:
            key, (outputs, index) = self._call(stage, values, tuple(array.tobytes() for array in values.values()))
            index = np.asarray(index, dtype=np.int64).reshape(len(rows))
            ends = np.bincount(index).cumsum().tolist()
            outputs = [outputs[number] for number in range(len(ends))]
        except Exception as error:  # noqa: BLE001
            # One bad value must not take its siblings with it.
            branches = self._settings.branches(parameter_names([stage]), rows)
            if len(branches) == 1:
                self._fail(rows, error)
                return
            for branch in branches:
                yield from self._together(stage, branch)
            return
        rows = rows[index.astype(np.min_scalar_type(len(ends))).argsort(kind="stable")]
        for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            if start < end:
                yield rows[start:end], (key, number), outputs[number]

    def _call(self, stage: Stage, values: Mapping[str, Any], values_key: Hashable) -> tuple[Hashable, Any]:
        key = (stage.name, values_key, *map(self._keys.__getitem__, stage.inputs))
        recurs = stage.name in self._plan.recurring
        if recurs and key in self._cache:
            return key, self._cache[key]
        output = stage.function(*map(self._outputs.__getitem__, stage.inputs), **values)
        if recurs:
            self._cache[key] = output
        return key, output


def run_setting(
    system: System,
    words: Sequence[Word],
    setting: Setting,
    wanted: Sequence[str],
    given: Outputs | None = None,
) -> list[dict[str, Any]]:
    """Run one setting's stages in this process, to look at what they give.

    Args:
        system: The system.
        words: From `split_by_word`.
        setting: A value for each parameter, as `system.setting` gives.
        wanted: The names of the stages whose outputs to return. Only what they need is run.
        given: Outputs that stand in for their stages, by name.

    Returns:
        For each word, the wanted outputs by name.

    >>> system, words = wsd.resolve_system("hyperlex"), wsd.split_by_word(wsd.load_corpus("sample-tune"))
    >>> run_setting(system, words, system.setting({}), ["clusters"])[0]["clusters"].n_rows
    66
    """
    given = given or {}
    plan, settings = Plan.of(system, wanted, given), Settings.of([setting])
    found: list[dict[str, Any]] = []

    def finish(_: Ints, outputs: Outputs) -> None:
        found.append({name: outputs[name] for name in wanted})

    def fail(_: Ints, error: Exception) -> None:
        raise error

    for inputs in CorpusStages(plan, words).inputs(setting):
        Walk(plan, settings, {}, finish, fail).run(inputs | dict(given), key=None)
    return found
