"""Finding a class's files, telling whose and what each is, and taking out the student's own work."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from wvcourse.classroom.assignments import CHECK_BLOCK, WRITTEN_STUB, Assignment

MOST_BYTES = 50_000_000
MOST_CODE = 200_000  # characters

# What learning platforms put in a file's name. Student numbers stay, since two students can share a name.
_PLATFORMS = [
    re.compile(r"(?P<student>.+_\d+)_assignsubmission_.*"),  # Moodle
    re.compile(r".*_(?P<student>[^_]+)_attempt_\d{4}-\d\d-\d\d.*"),  # Blackboard
    re.compile(r"(?P<student>[^\W\d_]+(?:_LATE)?_\d{3,})_\d{3,}_.*"),  # Canvas
]
_SHELL_COMMAND = re.compile(r"get_ipython\(\)\.(system|getoutput|run_line_magic\('(pip|conda|mamba|uv)')")


class Unreadable(ValueError):
    """A file that cannot be marked. The message goes in the remark."""


class Cell(NamedTuple):
    kind: str
    source: str
    ids: tuple[str, ...]  # its own id, and nbgrader's, which survives when a cell is copied or split


class Step(NamedTuple):
    """One statement of the student's, or the place where they had the check of one exercise."""

    cell: int
    code: str = ""
    check: str = ""


def find_files(
    folder: Path, assignments: Collection[str], ignored: Collection[Path]
) -> dict[str, list[Path]]:
    """Each student's notebooks. One who handed in only other things is there too, with an empty list."""
    found: dict[str, list[Path]] = {}
    for entry in sorted(folder.iterdir()):
        if not _is_clutter(entry.name) and entry.resolve() not in ignored:
            inside = sorted(entry.rglob("*")) if entry.is_dir() else [entry]
            files = [
                f for f in inside if f.is_file() and not any(map(_is_clutter, f.relative_to(folder).parts))
            ]
            notebooks = [file for file in files if re.search(r"\.ipynb|\.json$", file.name.lower())]
            found.setdefault(student_name(entry, assignments), []).extend(notebooks)
    return found


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def student_name(entry: Path, assignments: Collection[str]) -> str:
    """A folder's name, or a file's name without the platform's additions and the assignment's own name."""
    name = entry.name if entry.is_dir() else re.sub(r"(?i)(\.ipynb)?\.\w+$", "", entry.name)
    for platform in _PLATFORMS:
        if match := platform.fullmatch(name):
            return match["student"].replace("_LATE", "")
    if entry.is_dir():
        return name
    titles = "|".join(
        [*map(re.escape, assignments), r"(?<![^\W_])(?:hw|homework|assignment)[-_ ]?\d{1,2}(?!\d)"]
    )
    rest = re.sub(rf"(?i)[-_ .]*(?:{titles})(?:-\d$|[-_ ]final$| ?\(\d+\)$)?[-_ .]*", " ", name).strip()
    return rest or name


def read_cells(path: Path) -> list[Cell]:
    """Only the cells' text is read. Outputs, tags and execution counts play no part in marking."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Unreadable(f"{path.name} is over {MOST_BYTES // 10**6} MB; clear its outputs")
        cells = []
        for cell in json.loads(path.read_bytes())["cells"]:
            ids = cell.get("id"), ((cell.get("metadata") or {}).get("nbgrader") or {}).get("grade_id")
            source = "".join(cell["source"]).replace("\r\n", "\n").encode(errors="replace").decode()
            cells.append(Cell(cell["cell_type"], source, tuple(str(i) for i in ids if i)))
    except Unreadable:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Unreadable(f"{path.name} is corrupt, or is not a notebook") from None
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MOST_CODE:
        raise Unreadable(f"{path.name} has over {MOST_CODE:,} characters of code")
    return cells


def identify(path: Path, cells: list[Cell], assignments: list[Assignment]) -> Assignment:
    """The assignment whose exercises the notebook holds, whatever the file is called."""
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    names = set(re.findall(r"def (\w+)", code)) | set(CHECK_BLOCK.findall(code))

    def exercises_found(assignment: Assignment) -> int:
        return sum(bool(names & {exercise.name, *exercise.functions}) for exercise in assignment.exercises)

    best = max(assignments, key=exercises_found)
    if not exercises_found(best):
        raise Unreadable(
            f"{path.name} is not one of the assignments: hand in the one from `exercises`, not a chapter"
        )
    return best


def own_steps(cells: list[Cell], assignment: Assignment) -> tuple[list[Step], dict[Cell, str]]:
    """The student's own statements, in order, and the fault in each cell that is not valid Python.

    Their copies of the checks and of the given code are left out, wherever they are and however they were
    edited. Statements run one by one, so a broken experiment cannot take a neighbouring answer with it.
    """
    given = {code for source in assignment.given_code for code in _statements(source)}
    steps, broken = [], {}
    for number, cell in enumerate(cells, 1):
        if cell.kind == "code":
            try:
                own = [code for code in _statements(CHECK_BLOCK.sub("", cell.source)) if code not in given]
                steps += [Step(number, code=code) for code in own]
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                line = (getattr(error, "text", None) or "").strip()[:60]
                broken[cell] = f"a syntax error ({getattr(error, 'msg', error)}) at the line `{line}`"
            steps += [Step(number, check=name) for name in CHECK_BLOCK.findall(cell.source)]
    return steps, broken


def _statements(source: str) -> Iterator[str]:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(TransformerManager().transform_cell(source))  # %magics become calls
    return (code for code in map(ast.unparse, tree.body) if not _SHELL_COMMAND.match(code))


def written_answers(cells: list[Cell], assignment: Assignment) -> dict[int, str]:
    """By question number, whatever the student wrote between that question and the next given text."""
    given = {cell.source.strip() for cell in assignment.handout.cells} - {WRITTEN_STUB}
    answers: dict[int, list[str]] = {question.number: [] for question in assignment.written}
    current = None
    for cell in cells:
        text = cell.source.strip()
        if text in given:
            current = None
        for question in assignment.written:
            if text.startswith(question.prompt.source.strip()) or question.cell_id in cell.ids:
                current, text = question.number, text.removeprefix(question.prompt.source.strip())
        if current and (text := text.replace(WRITTEN_STUB, "").strip()):
            answers[current].append(text)
    return {number: "\n\n".join(texts) for number, texts in answers.items()}
