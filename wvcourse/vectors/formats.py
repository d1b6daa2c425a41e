"""word2vec's two file formats.

Both begin with the line "count dim". Then each word is followed by a space and its vector: as decimal numbers
in the text format, and as little-endian float32 in the binary one. GloVe's text files have no header.
"""

import codecs
import io
import mmap
import re
import warnings
from collections.abc import Iterator
from itertools import chain, takewhile
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from wvcourse.support.files import PathLike, replacing

Entry = tuple[str, bytes, NDArray[np.float32]]  # where in the file, the word, its vector

_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")
_OTHER_FILES = {
    rb"\s*<(?i:!doctype|html|\?xml)": "a web page, perhaps from a failed download",
    rb"PK\x03\x04": "a zip archive; unpack it first",
    rb"\x1f\x8b": "a gzip archive; unpack it first",
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code if opened; export it in word2vec format",
    rb"\x93NUMPY": "a NumPy array, which has no words",
    rb"\xba\x16\x4f\x2f": "a fastText model; load the .vec file that came with it",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text; save it as UTF-8",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the real file with `git lfs pull`",
}


def write(path: PathLike, words: list[str], matrix: NDArray[np.float32]) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in (".vec", ".txt", ".bin"):
        raise ValueError(f"Cannot tell which format {path} should have: end it in .vec, .txt or .bin.")
    for word in words:
        if word.encode().split() != [word.encode()]:
            raise ValueError(
                f"The word {word!r} cannot be stored: word2vec files end a word at white space. "
                "Join its parts with an underscore."
            )
    numbers = b" ".join([b"%.9g"] * matrix.shape[1])  # nine digits give back the same float32
    with replacing(path) as file:
        file.write(b"%d %d\n" % matrix.shape)
        for word, row in zip(words, matrix):
            vector = row.astype("<f4").tobytes() if suffix == ".bin" else numbers % tuple(row.tolist())
            file.write(word.encode() + b" " + vector + b"\n")


def read(path: PathLike) -> tuple[list[str], NDArray[np.float32]]:
    """The words and the matrix. Whatever is wrong with a file is named with its place; nothing is made up."""
    vectors: dict[str, NDArray[np.float32]] = {}
    try:
        with Path(path).open("rb") as file, np.errstate(over="ignore"):
            _refuse_other_files(file)
            entries = _binary_entries if Path(path).suffix.lower() == ".bin" else _text_entries
            for place, spelling, vector in entries(file):
                word = spelling.decode(errors="backslashreplace")
                if word.encode() != spelling:  # word2vec.c cuts long words, even in mid-character
                    warnings.warn(
                        f"{path}, {place}: a word is not UTF-8, and was read as {word}", stacklevel=3
                    )
                if word in vectors:
                    raise ValueError(f"{place} repeats the word {word!r}.")
                if not np.isfinite(vector).all():
                    raise ValueError(f"{place}, for {word!r}, holds NaN or infinity.")
                vectors[word] = vector
            if not vectors:
                raise ValueError("it holds no vectors.")
    except ValueError as error:
        raise ValueError(f"Cannot read {path}: {error}") from None
    return list(vectors), np.array(list(vectors.values()))


def _refuse_other_files(file: BinaryIO) -> None:
    """Look at the first bytes, and leave the file just after its byte-order mark, if it has one."""
    start = file.read(64)
    file.seek(len(codecs.BOM_UTF8) if start.startswith(codecs.BOM_UTF8) else 0)
    for signature, kind in _OTHER_FILES.items():
        if re.match(signature, start.removeprefix(codecs.BOM_UTF8)):
            raise ValueError(f"it seems to be {kind}.")


def _text_entries(file: BinaryIO) -> Iterator[Entry]:
    # Latin-1 passes every byte through, and lets Python find the line ends. We then work on bytes, which
    # split on ASCII white space only, so a no-break space stays inside its word.
    raw_lines = (line.encode("latin-1") for line in io.TextIOWrapper(file, encoding="latin-1"))
    lines = ((f"line {number}", line) for number, line in enumerate(raw_lines, 1) if line.strip())
    first = next(lines, None)
    if first is None:
        return
    if header := _HEADER.fullmatch(first[1]):
        count, dim = _checked_header(header, file)
    else:
        after_first_field = first[1].split()[1:]
        count, dim = None, len(list(takewhile(_is_number, reversed(after_first_field))))
        if dim == 0:
            raise ValueError(
                f"{first[0]} is neither a header, such as '10000 100', nor a word and its numbers."
            )
        lines = (line for line in chain([first], lines))
    rows = 0
    for rows, (place, line) in enumerate(lines, 1):  # noqa: B007
        yield place, *_text_row(place, line, dim)
    if count is not None and rows != count:
        raise ValueError(f"its header promises {count:,} words, but it holds {rows:,}.")


def _text_row(place: str, line: bytes, dim: int) -> tuple[bytes, NDArray[np.float32]]:
    """Numbers are taken from the right, because a few published files have spaces inside words."""
    word, *numbers = line.strip().rsplit(None, dim)
    parts = word.split()
    try:
        if len(numbers) == dim and not (len(parts) > 1 and _is_number(parts[-1])):
            return word, np.array(numbers, dtype=np.float32)
    except ValueError:
        pass
    raise ValueError(
        f"{place} should be a word and {dim} numbers with spaces between, but is {line.strip()[:60]!r}. "
        "(If this is a binary file, its name must end in .bin.)"
    )


def _binary_entries(file: BinaryIO) -> Iterator[Entry]:
    header = _HEADER.fullmatch(file.readline(64))
    if not header:
        raise ValueError("it has no header, such as '10000 100'. (If it is text, rename it to .txt.)")
    count, dim = _checked_header(header, file)
    position = file.tell()
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        first_line = file.readline(64 * dim).split()
        if (
            len(first_line) == 1 + dim
            and all(map(_is_number, first_line[1:]))
            and not _has_binary_bytes(data)
        ):
            raise ValueError("it seems to be text. Rename it to .txt.")
        for row in range(1, count + 1):
            space = data.find(b" ", position)
            end = space + 1 + 4 * dim  # by length, since a float's bytes can look like a space or a line end
            if space < 0 or end > len(data):
                raise ValueError(f"it ends in row {row:,} of the {count:,} that its header promises.")
            word = data[position:space].removeprefix(b"\n")  # word2vec.c ends a row with LF; gensim does not
            if word.split() != [word]:
                raise ValueError(f"row {row:,} does not begin with a word. Is the header's dimension right?")
            yield f"row {row:,}", word, np.frombuffer(data[space + 1 : end], dtype="<f4")
            position = end
        if data[position : position + 64].strip():
            raise ValueError(f"it goes on after the {count:,} rows that its header promises.")


def _checked_header(header: re.Match[bytes], file: BinaryIO) -> tuple[int, int]:
    count, dim = int(header[1]), int(header[2])
    if dim == 0 or count * dim > Path(file.name).stat().st_size:
        raise ValueError(f"its header promises {count:,} vectors of {dim:,} numbers, which it cannot hold.")
    return count, dim


def _has_binary_bytes(data: mmap.mmap) -> bool:
    return re.search(rb"[\x00-\x08]", data[:4096]) is not None


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True
