"""The grader's side of the kernel in which a submission runs."""

import builtins
import contextlib
import os
import sys
from pathlib import Path
from typing import Any

from wvcourse.classroom import checks

PASSED = "passed"  # nbval must see a check print exactly this, so silencing errors gains nothing


class Examiner:
    """Keeps the given code and the checks in a namespace that the student's statements do not touch."""

    def __init__(self, given_code: list[str], student_names: dict[str, Any]) -> None:
        Path("kernel.pid").write_text(str(os.getpid()))
        self.trusted: dict[str, Any] = {"__name__": "given"}
        for source in given_code:
            exec(source, self.trusted)
        self.student_names, self.passed = student_names, set[str]()
        student_names.update(
            {name: value for name, value in self.trusted.items() if not name.startswith("__")}
        )
        checks.report_failure = _raise
        watched = [
            m for name, m in list(sys.modules.items()) if name == "numpy" or name.startswith("wvcourse")
        ]
        self.as_imported = [(vars(module), dict(vars(module))) for module in [builtins, *watched]]

    def check(self, name: str, source: str, functions: tuple[str, ...]) -> None:
        if name not in self.passed:
            for contents, original in self.as_imported:  # undo any replacing of checks.compare and the like
                contents.update(original)
            answers = {function: self.student_names.get(function) for function in functions}
            with (
                Path(os.devnull).open("w", encoding="utf-8") as nowhere,
                contextlib.redirect_stdout(nowhere),
            ):
                exec(source, self.trusted | answers)
            self.passed.add(name)
        print(PASSED)


def _raise(failure: checks.CheckFailed) -> None:
    raise failure from None
