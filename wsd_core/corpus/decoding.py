"""The only place where bytes become text."""

import codecs
import gzip
import io
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, TextIO

from wsd_core.corpus import limits
from wsd_core.errors import WsdError

_SAMPLE_BYTES = 2**20
_LIKELY_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in range(1250, 1258)),
    *("koi8-r", "cp932", "gb18030", "big5", "cp949"),
)


class BinaryFileError(WsdError):
    """The file is no text at all, so a walk through a folder may pass over it."""


def read_text(path: Path | str, encoding: str | None = None, *, compose: bool = True) -> str:
    """A whole file as text, with `\\n` line ends and composed accents (NFC). `-` is standard input.

    Pass `compose=False` where the file holds offsets into its own text.
    """
    with _opened(path) as stream:
        if Path(path).is_file():
            limits.check_file_size(path, Path(path).stat().st_size)
        data = stream.read(limits.MAX_FILE_BYTES + 1)
        limits.check_file_size(path, len(data))
        text = io.TextIOWrapper(io.BytesIO(data), _codec(path, data, encoding)).read()
    return unicodedata.normalize("NFC", text) if compose else text


@contextmanager
def open_text(path: Path | str, encoding: str | None = None) -> Iterator[TextIO]:
    """Stream a file of any size as text with `\\n` line ends. Its first MiB decides the encoding."""
    with _opened(path) as stream:
        sample = stream.read(_SAMPLE_BYTES)
        whole = io.BufferedReader(_Rejoined(sample, stream), _SAMPLE_BYTES)
        yield io.TextIOWrapper(whole, _codec(path, sample, encoding))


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
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise WsdError(f"{path}: is no complete gzip file ({error}). Compress it again.") from None
    except UnicodeError as error:
        raise WsdError(f"{path}: cannot be decoded ({error}). Name its encoding with --encoding.") from None


def _codec(path: Path | str, data: bytes, encoding: str | None) -> str:
    if encoding is None:
        import chardet

        encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_LIKELY_ENCODINGS)[
            "encoding"
        ]
    if encoding is None:
        raise BinaryFileError(f"{path}: is a binary file, not text. Save it as plain text or CSV.")
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise WsdError(f"--encoding {encoding} is unknown. Use a name such as utf-8 or cp1251.") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
