"""Experiment files: a system, its corpora, and the settings to try."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sweep.spec.objectives import read_objectives
from sweep.spec.settings import Settings
from sweep.spec.spaces import Axis, Range, grid, read_axes
from sweep.spec.systems import resolve_system
from wsd_core.corpus.decoding import read_text
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.measures import Measure
from wsd_core.stages import Parameter, System

_PACKAGED = Path(__file__).parents[1] / "bundled"
BUNDLED = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "experiments"

KEYS = (
    *("name", "system", "tune", "test", "base", "language", "objective", "seeds"),
    *("grid", "exclude", "search", "trials", "sampler", "seed"),
)
NAME = Parameter("name", "experiment", "the name")
LANGUAGE = Parameter("language", "en", "a language code")
TRIALS = Parameter("trials", 300, "the number of trials", low=1, high=100_000)
SAMPLER = Parameter("sampler", "tpe", "the sampler", choices=("tpe", "random"))
SEED = Parameter("seed", 0, "a seed", low=0, high=2**31 - 1)

ExperimentSource = str | Path | Mapping[str, Any]


class Search(NamedTuple):
    trials: int
    sampler: str


@dataclass(frozen=True)
class Experiment:
    name: str
    system: System
    system_name: str | None
    """What finds the system again, unless it was given as an object."""
    folder: Path | None
    """Where its file lies, unless it is bundled or has none."""
    tune: Any
    test: Any
    base: tuple[Path, ...]
    language: str | None
    objectives: list[Measure]
    seed: int
    seeds: tuple[int, ...]
    """The values of the system's parameter `seed` over which every setting is averaged."""
    axes: Mapping[str, Axis]
    exclusions: list[Mapping[str, Any]]
    settings: Settings | Search

    def described(self) -> dict[str, Any]:
        """As plain data, for run.json."""
        axes = {name: axis._asdict() if isinstance(axis, Range) else axis for name, axis in self.axes.items()}
        if isinstance(self.settings, Search):
            space = {"search": axes, **self.settings._asdict()}
        else:
            space = {"grid": axes, "exclude": self.exclusions}
        return {
            "name": self.name,
            "system": self.system_name,
            "folder": self.folder and str(self.folder),
            "objective": self.objectives[0].name,
            "second_objective": self.objectives[-1].name if self.objectives[1:] else None,
            "seeds": self.seeds,
            **space,
        }


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.toml"))


def bundled_corpora(name: str) -> set[str]:
    """The datasets that a bundled experiment reads; none for any other name."""
    table = _read(name)[0] if name in bundled_names() else {}
    return {table[key].partition(":")[0] for key in ("tune", "test") if key in table}


def load_experiment(source: ExperimentSource, **overrides: Any) -> Experiment:
    """Read and check a bundled name, a TOML file or a dict. Overrides that are not None replace its entries."""
    table, where, folder = _read(source)
    for key in table:
        if key not in KEYS:
            raise WsdError(f"{where}: there is no key {key}. {alternatives(str(key), KEYS)}")
    table |= {key: value for key, value in overrides.items() if value is not None}
    if "tune" not in table:
        raise WsdError(f'{where} names no corpus to tune on. Add a line such as tune = "s2ls:n", or use --tune.')
    if "search" in table and table.keys() & {"grid", "exclude"}:
        raise WsdError(f"{where} has both a search and a grid. Keep one.")
    if "search" not in table and table.keys() & {"trials", "sampler"}:
        raise WsdError(f"{where} is a grid, which runs whole. Trials and a sampler go with a [search].")

    def entry(parameter: Parameter) -> Any:
        return parameter.checked(table.get(parameter.name, parameter.default), f"{where}: {parameter.name}")

    named = table.get("system", "hyperlex")
    system = resolve_system(named, folder)
    kind = "search" if "search" in table else "grid"
    axes = read_axes(system, table.get(kind, {}), f"{where}: {kind}")
    seeds = _seeds(system, table, kind, where)
    if seeds:
        del axes["seed"]
    exclusions = table.get("exclude", [])
    return Experiment(
        name=entry(NAME) if "name" in table else system.name,
        system=system,
        system_name=named if isinstance(named, str) else None,
        folder=folder,
        tune=table["tune"],
        test=table.get("test"),
        base=tuple(map(Path, _listed(table.get("base", [])))),
        language=entry(LANGUAGE) if "language" in table else None,
        objectives=read_objectives(table.get("objective", "recall"), system, f"{where}: objective"),
        seed=entry(SEED),
        seeds=seeds,
        axes=axes,
        exclusions=exclusions,
        settings=Search(entry(TRIALS), entry(SAMPLER)) if kind == "search" else grid(system, axes, exclusions, where),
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
        names = table[key] if key == "base" else [table[key]]
        names = [_beside(path, name, key) for name in _listed(names)]
        table[key] = names if key == "base" else names[0]
    return table, str(path), path.parent.resolve()


def _beside(file: Path, name: object, key: str) -> str:
    """A path in a file is relative to that file, where it leads anywhere."""
    if not isinstance(name, str):
        raise WsdError(f"{file}: {key} has {name!r}, but it must be a name or a path, in quotes.")
    is_there = name and (file.parent / name.rsplit(":", 1)[0]).exists()
    return str(file.parent / name) if is_there else name


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple | range) else [given]


def _seeds(system: System, table: Mapping[str, Any], kind: str, where: str) -> tuple[int, ...]:
    if "seeds" not in table:
        return ()
    parts = [table.get(kind), *_listed(table.get("exclude"))]
    if any(isinstance(part, Mapping) and "seed" in part for part in parts):
        raise WsdError(f"{where} has both seeds and a parameter seed in its {kind}. Keep one.")
    return read_axes(system, {"seed": _listed(table["seeds"])}, f"{where}: seeds")["seed"]  # type: ignore[return-value]
