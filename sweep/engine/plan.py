"""Running a system's stages for many settings, so that each distinct piece of work is done once."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sweep.engine.boundary import Boundary, call_users, generators_kept
from sweep.spec.settings import Settings
from wsd_core.arrays import Ints
from wsd_core.corpus.contexts import Word
from wsd_core.errors import WsdError, describe
from wsd_core.stages import Setting, Stage, System

type Outputs = Mapping[str, Any]

FAILURES = (Exception, SystemExit)
"""What fails a setting, and leaves the others to go on."""


class Plan(NamedTuple):
    """The stages that the wanted outputs need."""

    corpus_stages: list[Stage]
    word_stages: list[Stage]
    recurring: frozenset[str]
    """The word stages whose outputs may be asked for again, and so are worth keeping."""
    inputs: frozenset[str]
    """What must be at hand for a word before its stages run."""
    seeded_by: dict[str, list[str]]
    """For each of a user's stages, the parameters that are the same for all the settings that share a call."""

    @classmethod
    def of(cls, system: System, wanted: Collection[str], given: Collection[str] = ()) -> Plan:
        needed, stages = set(wanted), list[Stage]()
        for stage in reversed(system.stages):
            if stage.name in needed and stage.name not in given:
                stages.insert(0, stage)
                needed.update(stage.inputs)
        word_stages = [stage for stage in stages if stage.scope != "corpus"]
        named = set(wanted).union(*(stage.inputs for stage in word_stages))
        lineages: dict[str, set[str]] = {}
        for stage in stages:
            own = parameter_names([stage] if stage.scope != "siblings" else [])
            lineages[stage.name] = set(own).union(*(lineages.get(name, ()) for name in stage.inputs))
        return cls(
            [stage for stage in stages if stage.scope == "corpus"],
            word_stages,
            _recurring(word_stages),
            frozenset(named - {stage.name for stage in word_stages}),
            {stage.name: sorted(lineages[stage.name]) for stage in stages if not stage.is_built_in},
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

    def __init__(self, plan: Plan, words: Sequence[Word], seed: int, given: Outputs | None = None) -> None:
        """`given` has an output per word for each stage that it stands in for."""
        self._plan, self._seed, self._boundaries = plan, seed, list(map(Boundary.of, words))
        self._given: dict[str, Sequence[Any]] = {
            "contexts": [word.contexts for word in words],
            "training": [word.training for word in words],
            **(given or {}),
        }
        self._done: dict[Hashable, Sequence[Any]] = {}

    def inputs(self, setting: Setting) -> list[dict[str, Any]]:
        """Per word, what its own stages start from."""
        columns = dict(self._given)
        keys: dict[str, Hashable] = dict.fromkeys(columns)
        for stage in self._plan.corpus_stages:
            values = {argument: setting[parameter.name] for argument, parameter in stage.parameters.items()}
            key = keys[stage.name] = (stage.name, *(keys[name] for name in stage.inputs), repr(values))
            if key not in self._done:
                inputs = [columns[name] for name in stage.inputs]
                is_ours = stage.is_built_in
                self._done[key] = stage.function(*inputs, **values) if is_ours else self._users(stage, inputs, values)
            columns[stage.name] = self._done[key]
        names = self._plan.inputs & columns.keys()
        return [{name: columns[name][word] for name in names} for word in range(len(self._boundaries))]

    def _users(self, stage: Stage, inputs: Sequence[Any], values: Outputs) -> list[Any]:
        with generators_kept():
            outputs = call_users(stage, inputs, values, (self._seed, values))
        if not hasattr(outputs, "__len__") or isinstance(outputs, Mapping) or len(outputs) != len(self._boundaries):
            raise WsdError(
                f"The stage {stage.name} must return a list with an item for each of the {len(self._boundaries)} words."
            )
        return [boundary.checked(stage.name, one) for boundary, one in zip(self._boundaries, outputs, strict=True)]


@dataclass
class Walk:
    """One word's stages over many settings, depth first: only the current branch's outputs are held."""

    plan: Plan
    settings: Settings
    cache: MutableMapping[Hashable, Any]
    finish: Callable[[Ints, Outputs], None]
    """Called for each group of settings that took the same path."""
    fail: Callable[[Ints, BaseException], None]
    """Called for each group for which a stage raised."""
    boundary: Boundary
    seed: int = 0
    go_on: Callable[[], bool] = lambda: True
    """Asked between branches that share no unkept work. It may cut the walk short."""
    enter: Callable[[Ints, Stage], None] | None = None
    """Told before each call of a stage."""
    one_by_one: bool = False
    """Whether to call a siblings stage for each of its settings in turn, to find which of them ends the process."""

    def run(self, inputs: Outputs, key: Hashable) -> None:
        """`key` names these inputs in the cache."""
        self._outputs: dict[str, Any] = dict(inputs)
        self._keys = dict.fromkeys(inputs, key)
        # So that a stage without inputs is not shared between words either.
        self._root = key
        self._descend(0, np.arange(len(self.settings)), may_stop=True)

    def _descend(self, depth: int, rows: Ints, may_stop: bool) -> None:
        stages = self.plan.word_stages
        try:
            # Most calls are for stages that do not branch, so those get the shortest path.
            while depth < len(stages) and not (stage := stages[depth]).parameters and stage.scope != "siblings":
                self._keys[stage.name], self._outputs[stage.name] = self._call(stage, rows, {}, ())
                depth += 1
            if depth == len(stages):
                self.finish(rows, self._outputs)
                return
        except FAILURES as error:
            self.fail(rows, error)
            return
        by_siblings = stage.scope == "siblings"
        branches = self._together(stage, rows) if by_siblings else self._in_turn(stage, rows, may_stop)
        for branch, self._keys[stage.name], self._outputs[stage.name] in branches:
            self._descend(depth + 1, branch, may_stop and not by_siblings)

    def _in_turn(self, stage: Stage, rows: Ints, may_stop: bool) -> Iterator[tuple[Ints, Hashable, Any]]:
        for branch in self.settings.branches(parameter_names([stage]), rows):
            if may_stop and not self.go_on():
                return
            values = {name: self.settings.value(p.name, branch[0]) for name, p in stage.parameters.items()}
            try:
                key, output = self._call(stage, branch, values, repr(values))
            except FAILURES as error:
                self.fail(branch, error)
            else:
                yield branch, key, output

    def _together(self, stage: Stage, rows: Ints, in_turn: bool = False) -> Iterator[tuple[Ints, Hashable, Any]]:
        if (in_turn or self.one_by_one) and len(branches := self.settings.branches(parameter_names([stage]), rows)) > 1:
            for branch in branches:
                yield from self._together(stage, branch)
            return
        levels, codes = self.settings.levels, self.settings.codes
        values = {name: levels[p.name][codes[p.name][rows]] for name, p in stage.parameters.items()}
        keys = (repr(array.tolist()) if array.dtype.hasobject else array.tobytes() for array in values.values())
        try:
            key, (outputs, index) = self._call(stage, rows, values, (len(rows), *keys))
        except FAILURES as error:
            if len(self.settings.branches(parameter_names([stage]), rows)) == 1:
                self.fail(rows, error)
            else:
                # One bad value must not take its siblings with it.
                yield from self._together(stage, rows, in_turn=True)
            return
        if len(rows) == 1:
            yield rows, (key, int(index[0])), outputs[index[0]]
            return
        index = np.asarray(index, dtype=np.int64)
        ends = np.bincount(index).cumsum().tolist()
        rows = rows[index.astype(np.min_scalar_type(len(ends))).argsort(kind="stable")]
        for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            if start < end:
                yield rows[start:end], (key, number), outputs[number]

    def _call(self, stage: Stage, rows: Ints, values: Outputs, values_key: Hashable) -> tuple[Hashable, Any]:
        key = (stage.name, values_key, self._root, *map(self._keys.__getitem__, stage.inputs))
        recurs = stage.name in self.plan.recurring
        if recurs and key in self.cache:
            return key, self.cache[key]
        if self.enter:
            self.enter(rows, stage)
        inputs = [self._outputs[name] for name in stage.inputs]
        if stage.name not in self.plan.seeded_by:
            output = stage.function(*inputs, **values)
        else:
            output = self._call_users(stage, rows, inputs, values)
        if recurs:
            self.cache[key] = output
        return key, output

    def _call_users(self, stage: Stage, rows: Ints, inputs: Sequence[Any], values: Outputs) -> Any:
        seeded_by = [
            self.seed,
            self.boundary.word,
            *(self.settings.value(name, rows[0]) for name in self.plan.seeded_by[stage.name]),
        ]
        if stage.scope != "siblings":
            return self.boundary.checked(stage.name, call_users(stage, inputs, values, seeded_by))
        if len(self.settings.branches(parameter_names([stage]), rows)) > 1:
            # What it drew would depend on which settings came together, so then it fails, and is called for each.
            output = call_users(stage, inputs, values, seeded_by, may_draw=False)
            return self.boundary.checked_siblings(stage.name, output, len(rows))
        values = {name: array[:1] for name, array in values.items()}
        output = call_users(stage, inputs, values, [*seeded_by, *(array.tolist() for array in values.values())])
        outputs, index = self.boundary.checked_siblings(stage.name, output, 1)
        return outputs, index.repeat(len(rows))


def run_setting(
    system: System,
    words: Sequence[Word],
    setting: Setting,
    wanted: Sequence[str],
    given: Outputs | Sequence[Outputs] | None = None,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """Run one setting's stages in this process, to look at what they give.

    Args:
        system: The system.
        words: From `split_by_word`.
        setting: A value for each parameter, as `system.setting` gives.
        wanted: The names of the stages whose outputs to return. Only what they need is run.
        given: Outputs that stand in for their stages, by name: one mapping for all words, or one for each.
        seed: For the global random generators, which are seeded before each call of a stage of your own.

    Returns:
        For each word, the wanted outputs by name.

    >>> system, words = wsd.resolve_system("hyperlex"), wsd.split_by_word(wsd.load_corpus("sample-tune"))
    >>> run_setting(system, words, system.setting({}), ["clusters"])[0]["clusters"].n_rows
    66
    """
    each = given if isinstance(given, Sequence) else [given or {}] * len(words)
    columns = {name: [outputs[name] for outputs in each] for name in (each[0] if each else ())}
    plan, settings = Plan.of(system, wanted, columns), Settings.of([setting])
    found: list[dict[str, Any]] = []

    def finish(_: Ints, outputs: Outputs) -> None:
        found.append({name: outputs[name] for name in wanted})

    def fail(_: Ints, error: BaseException) -> None:
        if isinstance(error, WsdError | SystemExit):
            raise WsdError(f"{system.name} failed on {words[len(found)].contexts.word}: {describe(error)}") from error
        raise error

    with generators_kept():
        for word, inputs in zip(words, CorpusStages(plan, words, seed, columns).inputs(setting), strict=True):
            Walk(plan, settings, {}, finish, fail, Boundary.of(word, system.figures), seed).run(inputs, key=None)
    return found
