"""The folder of an induction or a trained tagger: whether it may be written, and which files in it are ours."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from sweep.store.folder import archive_files, check_replaceable
from wsd.own_text.taggers import check_version
from wsd_core.corpus.results import DESCRIPTION, TOP_FILES, WORD_FILES
from wsd_core.errors import WsdError
from wsd_core.files import check_not_input, replacing

type Sources = str | Path | Sequence[str | Path]

VERSION = 1


class Kind(NamedTuple):
    command: str
    format: str
    contents: str
    """The file that marks the folder as this command's, and lists what it holds."""

    def check_free(self, out: Path, inputs: Sequence[Path]) -> None:
        """Refuse, before any work, a folder of something else, or one whose results are among the inputs."""
        check_replaceable(out, [self.contents], self.command)
        for name in self._files(out):
            check_not_input(out / name, inputs)

    def start(self, out: Path, folders: Mapping[str, str], files: Iterable[str], **record: object) -> None:
        """Archive earlier results, and mark the folder as ours before any of the `files` is written to it."""
        names, earlier = [Path(name).as_posix() for name in files], self._files(out)
        for name in names:
            if (out / name).exists() and name not in earlier:
                raise WsdError(
                    f"{out / name} was not written by {self.command}. Move it, or give --out another folder."
                )
        if earlier:
            archive_files(out, earlier)
        release = version("hyperlex-wsd")
        contents = {"format": self.format, "version": VERSION, "release": release, "folders": folders, "files": names}
        with replacing(out.resolve() / self.contents) as scratch:
            scratch.write_text(json.dumps(contents | record, indent=2, ensure_ascii=False), encoding="utf-8")

    def read(self, folder: Path) -> dict[str, Any]:
        path = folder / self.contents
        try:
            contents = json.loads(path.read_text(encoding="utf-8"))
            check_version(contents, self.format, VERSION, path)
            places = list(contents["folders"].values())
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise WsdError(f"{path}: is damaged ({error}). Name one word's subfolder, or another folder.") from error
        # The first release did not list its files.
        usual = [Path(place, name).as_posix() for place in places for name in WORD_FILES]
        return {"files": usual if places == ["."] else [*usual, "index.html"]} | contents

    def _files(self, folder: Path) -> list[str]:
        if not (folder / self.contents).exists():
            return []
        paths = {name: folder / name for name in [*self.read(folder)["files"], self.contents]}
        return [name for name, path in paths.items() if path.is_file() and folder.resolve() in path.resolve().parents]


INDUCTION = Kind("wsd induce", "wsd-induction", "induction.json")
TRAINING = Kind("wsd train", "wsd-training", "training.json")


def as_paths(sources: Sources) -> list[Path]:
    return [Path(source) for source in ([sources] if isinstance(sources, str | Path) else sources)]


def subfolders(words: Iterable[str]) -> dict[str, str]:
    """Names that every file system takes, and tells apart."""
    folders, taken = dict[str, str](), {*TOP_FILES, *WORD_FILES}
    for word in words:
        name = stem = re.sub(r'[\s\x00-\x1f/\\:*?"<>|]+', "_", word).strip(".")[:50] or "_"
        while name.casefold() in taken:
            name = f"{stem}-{len(folders) + 1}" if name == stem else f"{name}_"
        taken.add(name.casefold())
        folders[word] = name
    return folders


def model_folders(folder: Path) -> list[Path]:
    """The folders of the words' taggers, given the folder that a command wrote or one word's."""
    for kind in (INDUCTION, TRAINING):
        if (folder / kind.contents).exists():
            return [folder / name for name in kind.read(folder)["folders"].values()]
    if not (folder / DESCRIPTION).exists():
        raise WsdError(f"{folder} holds no model. Name a folder that wsd induce or wsd train wrote.")
    return [folder]
