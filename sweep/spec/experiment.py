"""Experiment files: a system, its corpora, and the settings to try."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sweep.spec.objectives import read_objectives
from sweep.spec.settings import Settings
from sweep.spec.spaces import Axis, Condition, Space, enumerate_grids, read_condition, read_values
from sweep.spec.systems import resolve_system
from wsd_core.arrays import Flags
from wsd_core.corpus.datasets.catalogue import DATASETS
from wsd_core.corpus.decoding import read_text
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.measures import Measure
from wsd_core.stages import Parameter, Setting, System

_PACKAGED = Path(__file__).parents[1] / "bundled"
BUNDLED = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "experiments"

KEYS = (
    *("name", "system", "tune", "test", "base", "language", "analyser", "objective", "seed", "seeds"),
    *("grid", "exclude", "search", "trials", "sampler", "race", "timeout", "min_contexts", "resources"),
)
NAME = Parameter("name", "experiment", "the name")
LANGUAGE = Parameter("language", "en", "a language code")
ANALYSER = Parameter("analyser", "", "a spaCy pipeline's name or folder")
TRIALS = Parameter("trials", 300, "the number of trials", low=1, high=100_000)
SAMPLER = Parameter("sampler", "tpe", "the sampler", choices=("tpe", "random"))
SEED = Parameter("seed", 0, "a seed", low=0, high=2**31 - 1)
RACE = Parameter("race", False)
TIMEOUT = Parameter("timeout", 60.0, "the seconds for one setting on one word", low=0.001, high=1e6)
MIN_CONTEXTS = Parameter("min_contexts", 0, "the least number of contexts", low=0)
RESOURCES = {"cpus": Parameter("cpus", 1, "a task's CPUs", low=1), "gpus": Parameter("gpus", 0.0, "its GPUs", low=0)}

type ExperimentSource = str | Path | Mapping[str, Any]


class Search(NamedTuple):
    trials: int
    sampler: str


class Resources(NamedTuple):
    """What each task asks of Ray."""

    cpus: int = 1
    gpus: float = 0


class Rules(NamedTuple):
    """How a system is called."""

    seed: int = 0
    seeds: tuple[int, ...] = ()
    """The values of the system's parameter `seed` over which every setting is averaged."""
    min_contexts: int = 0
    timeout: float | None = None
    resources: Resources = Resources()
    is_isolated: bool = False
    """Whether users' code gets a process of its own even without Ray. An object that the caller holds does not."""


@dataclass(frozen=True)
class Experiment:
    name: str
    system: System
    system_name: str | None
    """What finds the system again, unless it was given as an object."""
    folder: Path | None
    """Where its file lies, unless it is bundled or has none."""
    tune: Any
    tests: list[Any]
    base: tuple[Path, ...]
    language: str | None
    analyser: str | None
    objectives: list[Measure]
    """The first ranks the settings."""
    rules: Rules
    race: bool
    spaces: list[Space]
    exclusions: list[Condition]
    settings: Settings | Search

    @property
    def size(self) -> int:
        return self.settings.trials if isinstance(self.settings, Search) else len(self.settings)

    @cached_property
    def axes(self) -> dict[str, Axis]:
        """All the values that each parameter takes, in any grid. With `seeds`, `seed` is not among them."""
        if isinstance(self.settings, Search):
            return self.spaces[0].axes
        return {name: tuple(levels.tolist()) for name, levels in self.settings.levels.items()}

    @property
    def default(self) -> Setting:
        return {name: self.system.parameters[name].default for name in self.axes}

    def undrawn(self, settings: Settings) -> dict[str, Flags]:
        """For each conditional parameter, the settings in which it plays no part. Several grids share no condition."""
        return self.spaces[0].undrawn(settings) if len(self.spaces) == 1 else {}

    def described(self) -> dict[str, Any]:
        """As plain data, for run.json."""
        first, *others = spaces = [space.described() for space in self.spaces]
        if isinstance(self.settings, Search):
            space = {"search": first, **self.settings._asdict()}
        else:
            space = {"grid": spaces if others else first, "exclude": self.exclusions}
        return {
            "name": self.name,
            "system": self.system_name,
            "folder": self.folder and str(self.folder),
            "objective": self.objectives[0].name,
            "second_objective": self.objectives[1].name if self.objectives[1:] else None,
            "seeds": self.rules.seeds,
            "min_contexts": self.rules.min_contexts,
            "race": self.race,
            **space,
        }


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.toml"))


def bundled_corpora(name: str) -> set[str]:
    """The datasets that a bundled experiment reads; none for any other name."""
    table = _read(name)[0] if name in bundled_names() else {}
    return {corpus.partition(":")[0] for key in ("tune", "test") for corpus in _listed(table.get(key, []))}


def load_experiment(source: ExperimentSource, **overrides: Any) -> Experiment:
    """Read and check a bundled name, a TOML file or a dict. Overrides that are not None replace its entries."""
    table, where, folder = _read(source)
    for key in table:
        if key not in KEYS:
            raise WsdError(f"{where}: there is no key {key}. {alternatives(str(key), KEYS)}")
    table = {key: value for key, value in (*table.items(), *overrides.items()) if value is not None}
    if "tune" not in table:
        raise WsdError(f'{where} names no corpus to tune on. Add a line such as tune = "s2ls:n", or use --tune.')
    if "search" in table and table.keys() & {"grid", "exclude"}:
        raise WsdError(f"{where} has both a search and a grid. Keep one.")
    if "search" not in table and table.keys() & {"trials", "sampler"}:
        raise WsdError(f"{where} is a grid, which runs whole. Trials and a sampler go with a [search].")

    def entry(parameter: Parameter) -> Any:
        return parameter.checked(table.get(parameter.name, parameter.default), f"{where}: {parameter.name}")

    def optional(parameter: Parameter) -> Any:
        return entry(parameter) if parameter.name in table else None

    named = table.get("system", "hyperlex")
    system = resolve_system(named, folder).with_seed(optional(SEED))
    kind = "search" if "search" in table else "grid"
    tables = _listed(table.get(kind, {})) if kind == "grid" else [table[kind]]
    spaces = [Space.read(system, part, f"{where}: {kind}") for part in tables or [{}]]
    if not isinstance(table.get("exclude", []), list | tuple):
        raise WsdError(f"{where}: exclude must be a list of tables. Write each as [[exclude]].")
    exclusions = [read_condition(system, part, f"{where}: exclude") for part in table.get("exclude", [])]
    seeds = _seeds(system, table["seeds"], [*tables, *exclusions], where) if "seeds" in table else ()
    for space in spaces if seeds else ():
        del space.axes["seed"]
    dataset = DATASETS.get(table["tune"].partition(":")[0]) if isinstance(table["tune"], str) else None
    objectives = read_objectives(
        table.get("objective", dataset.measure if dataset else "recall"), system, folder, f"{where}: objective"
    )
    if entry(RACE) and len(objectives) > 1:
        raise WsdError(f"{where} has race = true and two objectives. A race would drop the Pareto front: keep one.")
    is_search = kind == "search"
    return Experiment(
        name=optional(NAME) or system.name,
        system=system,
        system_name=named if isinstance(named, str) else None,
        folder=folder,
        tune=table["tune"],
        tests=_listed(table.get("test", [])),
        base=tuple(map(Path, _listed(table.get("base", [])))),
        language=optional(LANGUAGE),
        analyser=optional(ANALYSER),
        objectives=objectives,
        rules=Rules(
            entry(SEED), seeds, entry(MIN_CONTEXTS), optional(TIMEOUT), _resources(table, where), isinstance(named, str)
        ),
        race=entry(RACE),
        spaces=spaces,
        exclusions=exclusions,
        settings=Search(entry(TRIALS), entry(SAMPLER))
        if is_search
        else enumerate_grids(system, spaces, exclusions, where),
    )


def _read(source: ExperimentSource) -> tuple[dict[str, Any], str, Path | None]:
    if isinstance(source, Mapping):
        return dict(source), "The experiment", None
    is_bundled = source in bundled_names()
    path = BUNDLED / f"{source}.toml" if is_bundled else Path(source)
    if not path.is_file():
        raise WsdError(
            f"{source} is neither a file nor a bundled experiment. {alternatives(str(source), bundled_names())}"
        )
    try:
        table = {"name": path.stem} | tomllib.loads(read_text(path, "utf-8" if is_bundled else None))
    except tomllib.TOMLDecodeError as error:
        raise WsdError(f"{path} is not valid TOML: {error}.") from error
    if is_bundled:
        return table, str(source), None
    for key in table.keys() & {"tune", "test", "base"}:
        names = [table[key]] if key == "tune" else _listed(table[key])
        names = [_beside(path, name, key) for name in names]
        table[key] = names[0] if key == "tune" else names
    return table, str(path), path.parent.resolve()


def _beside(file: Path, name: object, key: str) -> str:
    """A path in a file is relative to that file, where it leads anywhere."""
    if not isinstance(name, str):
        raise WsdError(f"{file}: {key} has {name!r}, but it must be a name or a path, in quotes.")
    is_there = name and (file.parent / name.rsplit(":", 1)[0]).exists()
    return str(file.parent / name) if is_there else name


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple | range) else [given]


def _seeds(system: System, given: object, tables: Sequence[Mapping[str, Any]], where: str) -> tuple[Any, ...]:
    if "seed" not in system.parameters:
        raise WsdError(f"{where} has seeds, but {system.name} has no parameter seed. Give it one, or remove them.")
    if any("seed" in table for table in tables):
        raise WsdError(f"{where} has both seeds and values for the parameter seed. Keep one.")
    return read_values(SEED, given, f"{where}: seeds")


def _resources(table: Mapping[str, Any], where: str) -> Resources:
    given = table.get("resources", {})
    if not isinstance(given, Mapping) or not given.keys() <= RESOURCES.keys():
        raise WsdError(f"{where}: resources has {given!r}, but it must be a table such as {{ cpus = 4, gpus = 1 }}.")
    checked: dict[str, Any] = {key: RESOURCES[key].checked(given[key], f"{where}: resources.{key}") for key in given}
    return Resources(**checked)
