"""The sizes past which a corpus is refused. Each lies far above real use."""

from wsd_core.errors import WsdError

MAX_FILE_BYTES = 512 * 2**20
"""Of a file that is read whole, once unpacked. Plain text that is streamed has no limit."""
MAX_CONTEXT_CHARACTERS = 100_000
MAX_CONTEXTS_PER_WORD = 500_000


def check_file_size(where: object, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise WsdError(
            f"{where}: holds more than {MAX_FILE_BYTES // 2**20} MiB, the limit for one file. "
            "Divide it into several files in one folder."
        )


def check_context_length(where: object, length: int) -> None:
    if length > MAX_CONTEXT_CHARACTERS:
        raise WsdError(
            f"{where}: a context has {length:,} characters, and the limit is {MAX_CONTEXT_CHARACTERS:,}. "
            "Keep only the paragraph around the target."
        )


def check_context_count(where: object, word: str, count: int) -> None:
    if count > MAX_CONTEXTS_PER_WORD:
        raise WsdError(
            f"{where}: {word} has more than {MAX_CONTEXTS_PER_WORD:,} contexts, the limit for one word. "
            "Keep a sample of them."
        )
