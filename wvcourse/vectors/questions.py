"""Reading test sets: word pairs with human ratings, and analogy questions.

Fields may be separated by tabs, semicolons, commas or spaces. Blank lines and lines that begin with # are
skipped, and so are a title and column headings before the first real row.
"""

import csv
import math
import re
from collections.abc import Collection
from pathlib import Path

from wvcourse.support.files import PathLike, read_lines
from wvcourse.text import datasets

Pair = tuple[str, str, float]
Question = tuple[str, str, str, str]

_RATING_HEADING = re.compile(r"score|rating|sim|related|human|mean|gold|label|value", re.IGNORECASE)
_ANALOGY_HEADING = re.compile(r"(?:word[ _]?)?([a-d1-4])(?:[ _]?prime|\*|')?|answer|expected", re.IGNORECASE)


def word_pairs(source: PathLike, encoding: str = "utf-8") -> list[Pair]:
    """(word, word, rating) for each row of a named set or a file."""
    pairs: list[Pair] = []
    for number, fields in _rows(source, datasets.SIMILARITY_SETS, encoding, width=3):
        if len(fields) == 3 and (rating := _number(fields[2])) is not None:
            pairs.append((fields[0], fields[1], rating))
        elif pairs or not _is_title_or_heading(fields):
            raise _bad_row(source, number, "two words and then a rating", fields)
    if not pairs:
        raise ValueError(f"{source} has no rows of two words and a rating.")
    return pairs


def analogy_questions(source: PathLike, encoding: str = "utf-8") -> dict[str, list[Question]]:
    """The questions (a, b, c, answer) of a named set or a file, by section. A line ": name" opens one."""
    rows = _rows(source, datasets.ANALOGY_SETS, encoding, width=4)
    opens_section = [fields[0].startswith(":") for _, fields in rows]
    if opens_section[:2] == [False, True]:
        del rows[0]  # a lone line above the first section is a title, even if it has four words
    sections: dict[str, list[Question]] = {}
    section = "all"
    for number, fields in rows:
        if fields[0].startswith(":"):
            section = " ".join(fields).removeprefix(":").strip()
        elif len(fields) != 4:
            if sections or section != "all":
                raise _bad_row(source, number, "four words", fields)
        elif not sections and all(headings := list(map(_ANALOGY_HEADING.fullmatch, fields))):
            order = [(heading and heading[1] or "z").lower() for heading in headings]
            if order != sorted(order):
                raise _bad_row(source, number, "the columns in the order a, b, c, answer", fields)
        else:
            sections.setdefault(section, []).append((fields[0], fields[1], fields[2], fields[3]))
    if not sections:
        raise ValueError(f"{source} has no rows of exactly four words.")
    return sections


def _rows(source: PathLike, names: Collection[str], encoding: str, width: int) -> list[tuple[int, list[str]]]:
    """The line number and fields of each row, split by the separator that most often gives `width` fields."""
    if Path(source).is_file():
        lines = list(read_lines(source, encoding))
    elif str(source).lower() in names:
        lines = datasets.evaluation_lines(str(source).lower())
    else:
        raise FileNotFoundError(f"{str(source)!r} is neither a file nor one of the sets {', '.join(names)}.")
    content = {n: line for n, line in enumerate(lines, 1) if not line.lstrip().startswith("#")}
    sample = [line for line in content.values() if line.strip()][:50]

    def fit(separator: str) -> tuple[int, int]:
        widths = [len(_split(line, separator)) for line in sample]
        return widths.count(width), sum(widths)

    separator = max("\t;,| ", key=fit)
    return [(n, fields) for n, line in content.items() if (fields := _split(line, separator))]


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()]  # spreadsheets pad rows with empty cells


def _is_title_or_heading(fields: list[str]) -> bool:
    """Anything that could be a pair with a missing or damaged rating is neither."""
    if len(fields) in (2, 3):
        return _number(fields[-1]) is None and _RATING_HEADING.search(fields[-1]) is not None
    return len(fields) == 1 or all(_number(field) is None for field in fields)


def _number(field: str) -> float | None:
    try:
        value = float(field.replace(",", "."))  # ratings are small, so a comma can only be a decimal comma
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _bad_row(source: PathLike, number: int, wanted: str, fields: list[str]) -> ValueError:
    return ValueError(
        f"{source}, line {number}: expected {wanted}, not {fields}. To skip it, start it with #."
    )
