"""An assignment, read from its solution notebook, and the exercise notebook that is made from it.

The solution uses nbgrader's conventions. A code cell marked "solution" holds an answer, and the next cell
marked "grade" checks it. A markdown cell marked both is a written answer, with its rubric.
"""

import ast
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

import click
import nbformat
from nbformat import NotebookNode

from wvcourse.support.files import replacing

WRITTEN_STUB = "YOUR ANSWER HERE"
CHECK_BLOCK = re.compile(
    r"""^@checks\.exercise\(["'](.*?)["']\).*(?:\n(?:def check\b.*|[ \t#].*)?$)*""", re.M
)
_SOLUTION = re.compile(r"^([ \t]*)### BEGIN SOLUTION\n.*?### END SOLUTION$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Exercise:
    number: int
    name: str
    points: float
    functions: tuple[str, ...]  # the names that the learner defines
    check: str


@dataclass(frozen=True)
class WrittenQuestion:
    number: int
    cell_id: str
    points: float
    prompt: NotebookNode
    rubric: str


@dataclass(frozen=True)
class Assignment:
    name: str
    handout: NotebookNode  # the notebook as learners get it
    exercises: list[Exercise]
    written: list[WrittenQuestion]

    @property
    def out_of(self) -> float:
        """The points that can be given automatically."""
        return sum(exercise.points for exercise in self.exercises)

    @property
    def given_code(self) -> list[str]:
        """The code cells other than checks: imports, data, and the unanswered stubs."""
        cells = (cell for cell in self.handout.cells if cell.cell_type == "code")
        return [cell.source for cell in cells if not _marks(cell).get("grade")]


def load_assignments(solutions: Path) -> list[Assignment]:
    paths = sorted(solutions.glob("*.ipynb"))
    if not paths:
        raise FileNotFoundError(f"There are no solution notebooks in {solutions}.")
    return [load_assignment(path) for path in paths]


def load_assignment(path: Path) -> Assignment:
    handout = _read(path)
    exercises, written, functions = list[Exercise](), list[WrittenQuestion](), list[str]()
    for position, cell in enumerate(handout.cells):
        marks, number = _marks(cell), len(exercises) + len(written) + 1
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            cell.source, blanked = _SOLUTION.subn(
                r"\1# YOUR CODE HERE\n\1raise NotImplementedError", cell.source
            )
            if bool(blanked) != bool(marks.get("solution")) or "SOLUTION" in cell.source:
                raise click.ClickException(
                    f"{path}, cell {position + 1}: its SOLUTION markers and its metadata disagree."
                )
            if blanked:
                functions += [
                    node.name for node in ast.parse(cell.source).body if isinstance(node, ast.FunctionDef)
                ]
            elif marks.get("grade"):
                if not (block := CHECK_BLOCK.search(cell.source)):
                    raise click.ClickException(
                        f"{path}, cell {position + 1}: a check needs `@checks.exercise(name)`."
                    )
                exercises.append(Exercise(number, block[1], marks["points"], tuple(functions), cell.source))
                functions = []
                cell.metadata["jupyter"] = {"source_hidden": True}  # its messages would give the game away
        elif marks.get("solution"):
            prompt = handout.cells[position - 1]
            written.append(WrittenQuestion(number, cell.id, marks.get("points", 0), prompt, cell.source))
            cell.source = WRITTEN_STUB
        if marks and not marks.get("solution"):
            cell.metadata.update(editable=False, deletable=False)
    handout.metadata["wvcourse_handout"] = _digest(handout)
    return Assignment(path.stem, handout, exercises, written)


def write_handout(assignment: Assignment, folder: Path) -> None:
    """Write the exercise notebook, unless the one that is there has been worked on."""
    path = folder / f"{assignment.name}.ipynb"
    if path.exists():
        there = _read(path)
        if there.metadata.get("wvcourse_handout") != _digest(there):
            raise FileExistsError(f"{path} has been edited since it was made. Move or delete it first.")
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write((nbformat.writes(assignment.handout) + "\n").encode())


def _read(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError):
        raise click.ClickException(f"{path} is corrupt, or is not a notebook.") from None


def _digest(notebook: NotebookNode) -> str:
    return hashlib.sha256(ascii([cell.source for cell in notebook.cells]).encode()).hexdigest()[:16]


def _marks(cell: NotebookNode) -> dict:
    return cell.metadata.get("nbgrader", {})
