"""Reading test sets: word pairs with human ratings, and analogy questions.

Fields may be separated by tabs, semicolons, commas or spaces. Blank lines and lines that begin with # are
skipped, and so are a title and column headings before the first real row.
"""

import csv
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from wvcourse.support.files import PathLike, read_lines
from wvcourse.text import datasets

Pair = tuple[str, str, float]
Question = tuple[str, str, str, str]

_ANALOGY_HEADING = re.compile(r"(word[ _]?)?[a-d1-4]([ _]?prime|\*|')?|answer|expected|target", re.IGNORECASE)


def word_pairs(source: PathLike, encoding: str = "utf-8") -> list[Pair]:
    """(word, word, rating) for each row of a named set or a file."""
    pairs: list[Pair] = []
    for number, fields in _rows(source, datasets.SIMILARITY_SETS, encoding, width=3):
        rating = _number(fields[-1])
        if len(fields) == 3 and all(fields) and rating is not None:
            pairs.append((fields[0], fields[1], rating))
        elif pairs or not _is_heading(fields):
            raise ValueError(f"{source}, line {number}: expected two words and a rating, not {fields}.")
    if not pairs:
        raise ValueError(f"{source} has no rows of two words and a rating.")
    return pairs


def analogy_questions(source: PathLike, encoding: str = "utf-8") -> dict[str, list[Question]]:
    """The questions (a, b, c, answer) of a named set or a file, by section. A line ": name" opens one."""
    sections: dict[str, list[Question]] = {}
    section = "all"
    rows = list(_rows(source, datasets.ANALOGY_SETS, encoding, width=4))
    if len(rows) > 1 and not rows[0][1][0].startswith(":") and rows[1][1][0].startswith(":"):
        del rows[0]  # a lone line above the first section is a title, even if it has four words
    for number, fields in rows:
        if fields[0].startswith(":"):
            section = " ".join(fields).removeprefix(":").strip()
        elif len(fields) == 4 and all(fields):
            if sections or not all(map(_ANALOGY_HEADING.fullmatch, fields)):
                sections.setdefault(section, []).append((fields[0], fields[1], fields[2], fields[3]))
        elif sections or section != "all":
            raise ValueError(f"{source}, line {number}: expected four words, not {fields}.")
    if not sections:
        raise ValueError(f"{source} has no rows of four words.")
    return sections


def _rows(
    source: PathLike, names: Collection[str], encoding: str, width: int
) -> Iterator[tuple[int, list[str]]]:
    """The line number and fields of each row, split by the separator that most often gives `width` fields."""
    if isinstance(source, str) and source.lower() in names and not Path(source).is_file():
        lines = datasets.evaluation_lines(source.lower())
    elif Path(source).is_file():
        lines = list(read_lines(source, encoding))
    else:
        raise FileNotFoundError(
            f"{str(source)!r} is neither a file nor one of these sets: {', '.join(names)}."
        )
    content = {n: line for n, line in enumerate(lines, 1) if not line.lstrip().startswith("#")}
    sample = [line for line in content.values() if line.strip()][:50]
    votes = Counter({mark: sum(len(_split(line, mark)) == width for line in sample) for mark in "\t;,| "})
    separator = votes.most_common(1)[0][0]
    return ((n, fields) for n, line in content.items() if (fields := _split(line, separator)))


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    fields = [
        field.strip()
        for field in next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
    ]
    while fields and not fields[-1]:  # spreadsheets pad rows with empty cells
        fields.pop()
    return fields


def _is_heading(fields: list[str]) -> bool:
    """Is this a title or column headings, and not a pair with its rating missing or a cell too many?"""
    return len(fields) != 2 and not (len(fields) >= 3 and re.fullmatch(r"[-+]?[\d.,]+|nan|inf", fields[-1]))


def _number(field: str) -> float | None:
    try:
        value = float(field.replace(",", "."))  # ratings are small, so a comma can only be a decimal comma
    except ValueError:
        return None
    return value if math.isfinite(value) else None
