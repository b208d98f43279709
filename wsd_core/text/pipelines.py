"""spaCy's pipelines, as an optional analyser that tags each word in its context."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np

from wsd_core.arrays import Array
from wsd_core.cache import cached_arrays, digest
from wsd_core.errors import WsdError, needs_extra
from wsd_core.progress import progress_bar
from wsd_core.text.languages import require_known
from wsd_core.text.tags import TaggedToken
from wsd_core.text.tokens import numbered, packed, unpacked

_NOT_NEEDED = ["parser", "ner", "senter", "entity_linker", "textcat", "textcat_multilabel"]


class Taggable(Protocol):
    """What is used of a corpus's `Instance`."""

    @property
    def text(self) -> str: ...
    @property
    def tokens(self) -> Sequence[TaggedToken] | None: ...
    def _replace(self, *, tokens: tuple[TaggedToken, ...]) -> Self: ...


def with_tokens[T: Taggable](instances: Sequence[T], analyser: str | None, language: str) -> tuple[T, ...]:
    """The instances with a pipeline's tokens, tags and lemmas. Those that came with their own keep them.

    The result is cached on disk, so that spaCy is not even imported for text that it has seen.
    """
    texts = sorted({one.text for one in instances if analyser and one.tokens is None and one.text.strip()})
    if not analyser or not texts:
        return tuple(instances)
    name = pipeline_name(analyser, language)
    files = [(str(file), file.stat().st_mtime_ns) for file in sorted(_folder(name).rglob("*")) if file.is_file()]
    arrays = cached_arrays("spacy", digest(texts, files), lambda: _tagged(texts, name))
    strings = unpacked(arrays["strings"])
    tags, lemmas = arrays["tags_and_lemmas"].reshape(-1, 2).T
    tokens = map(TaggedToken, *arrays["spans"].T.tolist(), strings[tags], strings[lemmas], strict=True)
    tokens_of = {text: tuple(islice(tokens, size)) for text, size in zip(texts, arrays["sizes"], strict=True)}
    return tuple(
        one._replace(tokens=tokens_of[one.text]) if one.tokens is None and one.text in tokens_of else one
        for one in instances
    )


def pipeline_name(analyser: str, language: str) -> str:
    """The installed pipeline, or the folder, that `analyser` means. `spacy` is the language's first installed one."""
    code = require_known(language)
    code = {"no": "nb"}.get(code, code)
    installed = sorted(entry_points(group="spacy_models").names)
    if analyser == "spacy":
        name = next((name for name in installed if name.startswith(f"{code}_")), None)
    else:
        name = analyser if analyser in installed else str(Path(analyser).expanduser().resolve())
    if name is None or not (_folder(name) / "meta.json").is_file():
        wanted = f"for the language {language}" if name is None else f"named {analyser}, and no such folder holds one"
        raise WsdError(
            f"--analyser {analyser}: no spaCy pipeline is installed {wanted}. Install spaCy with `make spacy`, and a "
            f"pipeline with `python -m spacy download NAME`. Installed: {', '.join(installed) or 'none'}."
        )
    if (its_own := _meta(name)["lang"]) not in (code, "xx"):
        raise WsdError(f"--analyser {analyser} is a pipeline for {its_own}, but the language is {language}.")
    return name


def pipeline_signature(analyser: str, language: str) -> str:
    """Such as `en_core_web_sm-3.8.0`."""
    return "{lang}_{name}-{version}".format_map(_meta(pipeline_name(analyser, language)))


def _folder(name: str) -> Path:
    package = find_spec(name) if name.isidentifier() else None
    return Path(package.origin).parent if package and package.origin else Path(name)


def _meta(name: str) -> dict[str, Any]:
    return json.loads((_folder(name) / "meta.json").read_bytes())


@cache
def _pipeline(name: str) -> Any:
    with needs_extra("spacy", "--analyser"):
        import spacy

    # A package's folder holds its pipeline one level down.
    source = (
        name if name.isidentifier() else min(Path(name).rglob("config.cfg"), default=Path(name, "config.cfg")).parent
    )
    try:
        return spacy.load(source, exclude=_NOT_NEEDED)
    except (OSError, ValueError, ImportError) as error:
        raise WsdError(f"spaCy cannot load the pipeline {name}: {error}") from error


def _tagged(texts: list[str], name: str) -> dict[str, Array]:
    sizes, spans, strings = [], [], []
    documents = _pipeline(name).pipe(texts, batch_size=64)
    with progress_bar(len(texts), desc="Tagging with spaCy", unit="text") as bar:
        for document in documents:
            tokens = [token for token in document if not token.is_space]
            sizes.append(len(tokens))
            spans += [(token.idx, token.idx + len(token)) for token in tokens]
            strings += [string for token in tokens for string in (token.pos_ or token.tag_, token.lemma_)]
            bar.update()
    numbers, distinct = numbered(strings)
    return {
        "sizes": np.array(sizes),
        "spans": np.array(spans, np.int32).reshape(-1, 2),
        "tags_and_lemmas": numbers,
        "strings": packed(distinct),
    }
