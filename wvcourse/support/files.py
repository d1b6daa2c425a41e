"""Reading a user's text file, and writing a file so that it is whole or not there at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]


def read_lines(path: PathLike, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a text file, without line ends or a byte-order mark."""
    try:
        with Path(path).open(encoding=encoding) as file:
            for line in file:
                yield line.rstrip("\n").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path} is not {encoding} text ({error.reason}). Save it as UTF-8, or name its encoding, "
            "as in encoding='cp1252' or encoding='utf-16'."
        ) from None


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Write beside `path` and swap at the end, so that an error or Ctrl-C leaves the earlier file whole."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
