"""An induction's folder: whether it may be written, and where each word's files lie in it."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from sweep.store.folder import archive_folder, check_replaceable
from wsd.own_text.taggers import DESCRIPTION, check_version
from wsd_core.errors import WsdError
from wsd_core.files import replacing

CONTENTS = "induction.json"
FORMAT, VERSION = "wsd-induction", 1


def check_free(out: Path, sources: Sequence[Path]) -> None:
    """Refuse, before any work, a folder that holds anything but an earlier induction."""
    check_replaceable(out, [CONTENTS], "wsd induce")
    if not (out / CONTENTS).exists():
        return
    for source in sources:
        if out.resolve().is_relative_to(source.resolve()):
            raise WsdError(f"{source} holds the results in {out}, which would be read as text. Move them out.")


def subfolders(words: Iterable[str]) -> dict[str, str]:
    """Names that every file system takes, and tells apart."""
    folders, taken = {}, {CONTENTS, "index.html"}
    for word in words:
        name = stem = re.sub(r'[\s\x00-\x1f/\\:*?"<>|]+', "_", word).strip(".")[:50] or "_"
        while name.casefold() in taken:
            name = f"{stem}-{len(taken)}" if name == stem else f"{name}_"
        taken.add(name.casefold())
        folders[word] = name
    return folders


def start_folder(out: Path, folders: Mapping[str, str], **record: object) -> None:
    """Archive earlier results, and mark the folder as ours before anything else is written to it."""
    if (out / CONTENTS).exists():
        archive_folder(out)
    contents = {"format": FORMAT, "version": VERSION, "release": version("hyperlex-wsd"), "folders": folders}
    with replacing(out.resolve() / CONTENTS) as scratch:
        scratch.write_text(json.dumps(contents | record, indent=2, ensure_ascii=False), encoding="utf-8")


def model_folders(folder: Path) -> list[Path]:
    """The folders of the words in an induction, given its own folder or one word's."""
    if (folder / DESCRIPTION).exists():
        return [folder]
    if not (folder / CONTENTS).exists():
        raise WsdError(f"{folder} holds no model. Name the folder that wsd induce wrote.")
    try:
        contents = json.loads((folder / CONTENTS).read_text(encoding="utf-8"))
        check_version(contents, FORMAT, VERSION, folder / CONTENTS)
        return [folder / name for name in contents["folders"].values()]
    except (ValueError, KeyError, TypeError) as error:
        raise WsdError(f"{folder / CONTENTS}: is damaged ({error}). Name one word's subfolder.") from error
