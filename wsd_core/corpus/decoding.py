"""The only place where bytes become text."""

import codecs
import gzip
import io
import logging
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, TextIO, cast

from wsd_core.corpus import limits
from wsd_core.errors import WsdError

log = logging.getLogger(__name__)

_SAMPLE_BYTES = 2**20
_CHARACTERS_AT_ONCE = 1 << 14
_CHUNK_BYTES = 2**24
_START_BYTES = 2**16
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = (*(f"cp{page}" for page in range(1250, 1258)), "koi8-r", "cp932", "gb18030", "big5", "cp949")
_HTML_CHARSET = re.compile(rb"<meta\s[^<>]*charset", re.IGNORECASE)


class NotTextError(WsdError):
    """The file holds no text that we can read, so a walk through a folder may pass over it."""


def read_text(path: Path | str, encoding: str | None = None, *, compose: bool = True) -> str:
    """A whole file as text, with `\\n` line ends and composed accents (NFC). `-` is standard input.

    Pass `compose=False` where the file holds offsets into its own text.
    """
    with _opened(path) as stream:
        if Path(path).is_file():
            limits.check_file_size(path, Path(path).stat().st_size)
        chunks: list[bytes] = []
        while chunk := stream.read(_CHUNK_BYTES):
            chunks.append(chunk)
            limits.check_file_size(path, sum(map(len, chunks)))
        data = b"".join(chunks)
        chunks.clear()
        text = _decoded(path, io.BytesIO(data), data, encoding, is_cut=False).read()
    return unicodedata.normalize("NFC", text) if compose else text


@contextmanager
def open_text(path: Path | str, encoding: str | None = None) -> Iterator[TextIO]:
    """Stream a file of any size as text with `\\n` line ends. Its first MiB decides the encoding."""
    with _opened(path) as stream:
        sample = stream.read(_SAMPLE_BYTES)
        whole = io.BufferedReader(_Rejoined(sample, stream), _SAMPLE_BYTES)
        yield _decoded(path, whole, sample, encoding, is_cut=len(sample) == _SAMPLE_BYTES)


def read_start(path: Path, encoding: str | None = None) -> str:
    """Enough of a file to tell its format by."""
    with _opened(path) as stream:
        sample = stream.read(_START_BYTES)
    codec = _codec(path, sample, encoding, is_cut=len(sample) == _START_BYTES)
    return io.TextIOWrapper(io.BytesIO(sample), codec, "replace").read()


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot be rewound."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def _opened(path: Path | str) -> Iterator[IO[bytes]]:
    opener = gzip.open if Path(path).suffix.lower() == ".gz" else open
    try:
        source = nullcontext(sys.stdin.buffer) if str(path) == "-" else opener(path, "rb")
    except OSError as error:
        raise WsdError(f"{path}: {error.strerror}. Check the path.") from None
    try:
        with source as stream:
            yield cast("IO[bytes]", stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise WsdError(f"{path}: is no complete gzip file ({error}). Compress it again.") from None
    except UnicodeError as error:
        raise WsdError(f"{path}: cannot be decoded ({error}). Name its encoding with --encoding.") from None


def _decoded(path: Path | str, stream: IO[bytes], sample: bytes, encoding: str | None, *, is_cut: bool) -> TextIO:
    codec = _codec(path, sample, encoding, is_cut=is_cut)
    if encoding is None and not codec.startswith("utf"):
        log.info("%s is not Unicode, and was read as %s. If that is wrong, pass --encoding.", path, codec)
    return io.TextIOWrapper(stream, codec)


def _codec(path: Path | str, sample: bytes, encoding: str | None, *, is_cut: bool) -> str:
    if encoding is None:
        import chardet

        # A sample without accents is no evidence for a code page: what follows it may be UTF-8.
        likely = _UNICODE if sample.isascii() else _UNICODE + _CODE_PAGES
        # A web page may declare any encoding.
        is_declared = not sample.isascii() and _HTML_CHARSET.search(sample, 0, 4096) is not None
        # A sample longer than `max_bytes` may end inside a character.
        found = chardet.detect(
            sample,
            max_bytes=len(sample) + (-1 if is_cut else 1),
            include_encodings=None if is_declared else likely,
            prefer_superset=is_declared,
            no_match_encoding=None,
        )
        encoding = found["encoding"]
    try:
        codec = codecs.lookup(encoding or "utf-8").name
        "".encode(codec)
    except LookupError, ValueError:
        raise WsdError(f"--encoding {encoding} is unknown. Use a name such as utf-8 or cp1251.") from None
    if encoding is None or (b"\0" in sample[:1024] and not codec.startswith(("utf-16", "utf-32"))):
        raise NotTextError(f"{path}: is a binary file, not text. Save it as plain text or CSV, in UTF-8.")
    return "utf-8-sig" if codec in ("ascii", "utf-8") else codec


def lines_of(text: str) -> Iterator[str]:
    """One line at a time, with its end, so that a file past a limit is refused before it is all divided."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_AT_ONCE) + 1 or len(text)
        yield from io.StringIO(text[start:end], newline="\n")
        start = end
