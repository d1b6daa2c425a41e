"""Marking a whole class, and writing the spreadsheet, the feedback and the written answers."""

import csv
import io
import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import indent

from wvcourse.classroom.assignments import Assignment
from wvcourse.classroom.checks import NOT_STARTED
from wvcourse.classroom.grading import Marked, mark
from wvcourse.classroom.submissions import find_files
from wvcourse.classroom.supervisor import Conditions
from wvcourse.support.files import replacing
from wvcourse.support.progress import progress

Marks = dict[str, list[Marked]]  # by student: one for each assignment that they handed in

_RULE = "=" * 80
# A spreadsheet would run these as formulas, or turn them into a number or a date that reads differently.
_NOT_TAKEN_AS_TEXT = re.compile(r"\s*[=+\-@].*|(?![1-9]\d{0,10}$)\d[\d.,:/eE+\- ]*", re.DOTALL)


def mark_class(
    folder: Path, assignments: list[Assignment], out: Path, conditions: Conditions, jobs: int
) -> Marks:
    ours = re.compile(rf"{re.escape(out.stem)}(-feedback|-written)?(\.\d+)?(\.txt|{re.escape(out.suffix)})?")
    ignored = {path.resolve() for path in out.parent.iterdir() if ours.fullmatch(path.name)}
    files = find_files(folder, [assignment.name for assignment in assignments], ignored)
    paths = [path for found in files.values() for path in found]
    if not paths:
        raise FileNotFoundError(
            f"There are no notebooks in {folder}. If it holds a zip file, unpack that first."
        )
    with ThreadPoolExecutor(jobs) as pool:
        try:
            results = pool.map(lambda path: mark(path, assignments, conditions), paths)
            marked = dict(
                zip(paths, progress(results, label="Marking", unit=" files", total=len(paths), delay=0))
            )
        except BaseException:
            conditions.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
    return {
        student: _best_attempts({path: marked[path] for path in found}) for student, found in files.items()
    }


def _best_attempts(attempts: dict[Path, Marked]) -> list[Marked]:
    """One result for each assignment. Files that are no assignment are named in the remarks."""
    strays = [remark for marked in attempts.values() if not marked.assignment for remark in marked.remarks]
    results = []
    for name in sorted({marked.assignment.name for marked in attempts.values() if marked.assignment}):
        rivals = {path: m for path, m in attempts.items() if m.assignment and m.assignment.name == name}
        path, best = max(rivals.items(), key=lambda rival: (rival[1].points, bool(rival[1].failures)))
        if len(rivals) > 1:
            best.remarks.append(f"the best of {len(rivals)} files was marked: {path.name}")
            # An answer that is only in another file must still reach the lecturer.
            for number in best.written:
                texts = dict.fromkeys(m.written.get(number) or "" for m in [best, *rivals.values()])
                best.written[number] = "\n\n(From another file:)\n".join(filter(None, texts))
        best.remarks += strays
        results.append(best)
    return results or [Marked(None, remarks=strays or ["no notebook was handed in"])]


def feedback(marked: Marked) -> str:
    """A line for each exercise, the reason under each failure, and the total."""
    assignment, notes = marked.assignment, [f"Note: {remark}." for remark in marked.remarks]
    if not assignment or not marked.failures:
        return "\n".join(["Nothing could be marked.", *notes])
    lines = {}
    for exercise in assignment.exercises:
        failure = marked.failures[exercise.name].removeprefix(f"✗ {exercise.name}: ")
        verdict = {"": "passed", NOT_STARTED: "not started"}.get(
            failure, f"failed\n{indent(failure, ' ' * 6)}"
        )
        score = f"{marked.points_by_exercise[exercise.number]:g}/{exercise.points:g}"
        lines[exercise.number] = f"{exercise.name:24} {score:>5}  {verdict}"
    for question in assignment.written:
        state = "answered; a person marks it" if marked.written.get(question.number) else "not answered"
        lines[question.number] = f"{'written answer':30}  {state}"
    numbered = [f"{number}. {lines[number]}" for number in sorted(lines)]
    total = f"Total: {marked.points:g}/{assignment.out_of:g} automatic points"
    return "\n".join([assignment.name, *numbered, *notes, total])


def write_results(marks: Marks, out: Path) -> tuple[Path, Path]:
    """Write the spreadsheet, and return where the feedback folder and the written answers went."""
    folder, written = out.with_name(f"{out.stem}-feedback"), out.with_name(f"{out.stem}-written.txt")
    for path in out, folder, written:
        _set_aside(path)
    _write(out, _spreadsheet(marks))
    _write(written, _written_answers(marks))
    folder.mkdir()
    for student, results in marks.items():
        _write(_unused(folder / f"{student}.txt"), "\n\n".join([student, *map(feedback, results)]) + "\n")
    return folder, written


def _spreadsheet(marks: Marks) -> str:
    rows = _rows(marks)
    numbers = sorted({number for _, marked in rows for number in marked.points_by_exercise})
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(
        ["student", "assignment", "points", "out_of", *(f"exercise_{n}" for n in numbers), "remark"]
    )
    for student, marked in rows:
        name, out_of = (marked.assignment.name, marked.assignment.out_of) if marked.assignment else ("", None)
        points = [marked.points, out_of, *map(marked.points_by_exercise.get, numbers)]
        figures = ["" if value is None else f"{value:g}" for value in points]
        sheet.writerow([_as_text(student), name, *figures, _as_text("; ".join(marked.remarks))])
    return text.getvalue()


def _as_text(value: str) -> str:
    return f"'{value}" if _NOT_TAKEN_AS_TEXT.fullmatch(value) else value


def _written_answers(marks: Marks) -> str:
    """Question by question, since that is the fair way to mark them."""
    sections: dict[tuple[str, int], list[str]] = {}
    for student, marked in _rows(marks):
        if not marked.assignment:
            continue
        name = marked.assignment.name
        for question in marked.assignment.written:
            heading = f"{_RULE}\n{name}\n{question.prompt.source}\n\nModel answer: {question.rubric}\n{_RULE}"
            section = sections.setdefault((name, question.number), [heading])
            answer = marked.written.get(question.number) or "(no answer)"
            indented = "".join(f"\n    {line}" for line in answer.splitlines())
            section.append(f"{student}   [   /{question.points:g} ]{indented}")
    return "\n\n".join(text for key in sorted(sections) for text in sections[key]) + "\n"


def _rows(marks: Marks) -> list[tuple[str, Marked]]:
    return [(student, marked) for student, results in marks.items() for marked in results]


def _write(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode("utf-8-sig", errors="replace"))  # Excel needs the mark to recognise UTF-8


def _set_aside(path: Path) -> None:
    """Earlier results may have a lecturer's own marks in them, so they are renamed and never overwritten."""
    if path.exists():
        path.rename(_unused(path))


def _unused(path: Path) -> Path:
    stem, suffix = (path.name, "") if path.is_dir() else (path.stem, path.suffix)
    numbered = (path.with_name(f"{stem}.{n}{suffix}") for n in itertools.count(1))
    return next(candidate for candidate in itertools.chain([path], numbered) if not candidate.exists())
