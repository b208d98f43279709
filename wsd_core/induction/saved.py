"""A word's senses on disk: model.json and model.npz. Plain data, whose loading runs and imports nothing."""

import json
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.errors import WsdError
from wsd_core.files import replacing
from wsd_core.stages import Setting

DESCRIPTION, ARRAYS = "model.json", "model.npz"
FORMAT, VERSION = "wsd-senses", 1

Fields = dict[str, Any]
"""A NamedTuple's arrays, numbers, strings and tuples of strings, by name."""


class SavedSenses(NamedTuple):
    word: str
    forms: list[str] | None
    """Only where the user gave them."""
    language: str
    stopwords: list[str] | None
    names: list[str]
    likeness: Floats
    """Per pair of senses."""
    system: str
    is_built_in: bool
    setting: Setting
    sense_of_cluster: Ints
    model: Fields | None
    """The system's own, if it has one."""
    stand_in: Fields | None
    """For a system that may not be at hand: see `stand_in.StandIn`."""


def plain_fields(model: object) -> Fields | None:
    """None unless `model` is a NamedTuple of plain data."""

    def is_plain(value: object) -> bool:
        if isinstance(value, np.ndarray | np.generic):
            return not value.dtype.hasobject
        items = value if isinstance(value, tuple) else (value,)
        return all(isinstance(item, bool | int | float | str | None) for item in items)

    fields = model._asdict() if hasattr(model, "_asdict") else None
    return fields if fields and all(map(is_plain, fields.values())) else None


def save_senses(saved: SavedSenses, folder: Path) -> None:
    arrays: dict[str, Any] = {}

    def stored(value: np.ndarray[Any, Any] | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        arrays[name := f"array_{len(arrays)}"] = value
        return {"npz": name}

    text = json.dumps({"format": FORMAT, "version": VERSION, **saved._asdict()}, default=stored)
    with replacing(folder / DESCRIPTION) as description, replacing(folder / ARRAYS) as scratch:
        np.savez_compressed(scratch, allow_pickle=False, **arrays)
        description.write_text(text, encoding="utf-8")


def load_senses(folder: Path) -> SavedSenses:
    try:
        text = (folder / DESCRIPTION).read_text(encoding="utf-8")
        check_version(json.loads(text), FORMAT, VERSION, folder / DESCRIPTION)
        with (folder / ARRAYS).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            stored = json.loads(text, object_hook=lambda item: arrays[item["npz"]] if "npz" in item else item)
        for part in filter(None, (stored["model"], stored["stand_in"])):
            part.update({name: tuple(value) for name, value in part.items() if isinstance(value, list)})
        return SavedSenses(*(stored[name] for name in SavedSenses._fields))
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile) as error:
        raise WsdError(f"{folder}: its model is incomplete or damaged ({error}). Run wsd induce again.") from error


def check_version(stored: dict[str, Any], kind: str, version: int, path: Path) -> None:
    if (stored["format"], stored["version"]) != (kind, version):
        raise WsdError(
            f"{path}: has version {stored['version']} of the format {stored['format']}, and this release reads "
            f"version {version} of {kind}. Use the release that wrote it, or run wsd induce again."
        )
