"""Marking one notebook: the student's own statements and our checks, run together under nbval."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, v4

from wvcourse.classroom import submissions
from wvcourse.classroom.assignments import Assignment
from wvcourse.classroom.checks import NOT_STARTED
from wvcourse.classroom.examiner import PASSED
from wvcourse.classroom.submissions import Step
from wvcourse.classroom.supervisor import Conditions, run_cells

_MOST_RUNAWAY_STATEMENTS = 5  # after so many restarts, only definitions are run


class GradingError(OSError):
    """The fault lies with this machine and not with a student, so no mark would be fair."""


@dataclass
class Marked:
    assignment: Assignment | None
    failures: dict[str, str] = field(default_factory=dict)  # by exercise: "" if it passed, else the feedback
    written: dict[int, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    @property
    def points_by_exercise(self) -> dict[int, float]:
        exercises = self.assignment.exercises if self.assignment else []
        return {e.number: e.points if self.failures.get(e.name) == "" else 0 for e in exercises}

    @property
    def points(self) -> float:
        return sum(self.points_by_exercise.values())


def mark(path: Path, assignments: list[Assignment], conditions: Conditions) -> Marked:
    try:
        cells = submissions.read_cells(path)
        assignment = submissions.identify(path, cells, assignments)
    except submissions.Unreadable as problem:
        by_file_name = next((a for a in assignments if a.name in path.name.lower()), None)
        return Marked(by_file_name, remarks=[str(problem)])
    steps, broken = submissions.own_steps(cells, assignment)
    written = submissions.written_answers(cells, assignment)
    marked = Marked(assignment, written=written, remarks=[f"a cell has {fault}" for fault in broken.values()])
    _run_until_marked(steps, assignment, marked, conditions)
    for (cell, fault), exercise in itertools.product(broken.items(), assignment.exercises):
        defines_it = any(f"def {function}" in cell.source for function in exercise.functions)
        if defines_it and marked.failures[exercise.name].endswith(NOT_STARTED):
            marked.failures[exercise.name] = f"Its cell has {fault}."
    return marked


def _run_until_marked(
    steps: list[Step], assignment: Assignment, marked: Marked, conditions: Conditions
) -> None:
    """Each check runs where the student had it and, if it fails there, once more after all their code.

    A step that hangs or kills the kernel is struck out, and the rest start again in a new kernel.
    """
    unsettled = {exercise.name: exercise for exercise in assignment.exercises}
    first_place = {step.check: step for step in reversed(steps)}
    steps = [step for step in steps if step.code or step is first_place[step.check]]
    steps += [Step(0, check=name) for name in unsettled]
    runaway_statements = 0
    while unsettled:
        steps = [step for step in steps if step.code or step.check in unsettled]
        (set_up_failure, *failures), mishap = _run(steps, assignment, conditions)
        if set_up_failure:
            raise GradingError(
                f"The set-up of {assignment.name} failed here: {set_up_failure.splitlines()[-1]}"
            )
        for step, failure in zip(steps, failures):
            if step.check in unsettled:
                marked.failures[step.check] = failure
                if not failure or step.cell == 0:
                    del unsettled[step.check]
        if mishap and unsettled:
            culprit = steps.pop(len(failures))
            if culprit.check in unsettled:
                marked.failures[culprit.check] = f"Your code {mishap}."
                marked.remarks.append(f"exercise {unsettled.pop(culprit.check).number} {mishap}")
            else:
                marked.remarks.append(f"a statement in cell {culprit.cell} {mishap}, and was left out")
                runaway_statements += 1
            if runaway_statements >= _MOST_RUNAWAY_STATEMENTS:
                kept = ("def ", "import ", "from ") if runaway_statements == _MOST_RUNAWAY_STATEMENTS else ()
                steps = [step for step in steps if step.check or step.code.startswith(kept)]


def _run(steps: list[Step], assignment: Assignment, conditions: Conditions) -> tuple[list[str], str]:
    set_up = v4.new_code_cell(
        "from wvcourse.classroom.examiner import Examiner\n"
        f"_examiner = Examiner({assignment.given_code!r}, globals())"
    )
    failures, mishap = run_cells([set_up, *(_cell(step, assignment) for step in steps)], conditions)
    return failures or [f"it {mishap}"], mishap


def _cell(step: Step, assignment: Assignment) -> NotebookNode:
    if step.code:
        return v4.new_code_cell(step.code)  # its comments, and so any nbval markers, have gone
    exercise = next(exercise for exercise in assignment.exercises if exercise.name == step.check)
    return v4.new_code_cell(
        f"# NBVAL_CHECK_OUTPUT\n_examiner.check{exercise.name, exercise.check, exercise.functions}",
        execution_count=1,
        outputs=[v4.new_output("stream", text=PASSED + "\n")],
    )
