"""A pytest plugin that writes down nbval's verdict on each cell at once, so that it survives a kill."""

import json
import re
from pathlib import Path

import pytest

LOG = "verdicts.jsonl"


def pytest_collectstart(collector: pytest.Collector) -> None:
    """Compare only what a check prints, so that an answer is free to plot, display or log."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("stderr", "text/plain", "text/html", "text/markdown", "image/svg+xml")


def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo) -> None:
    if call.when == "call" or (call.when == "setup" and call.excinfo):  # a skipped cell gets no call
        failure = ""
        if call.excinfo:
            raised = "caused an exception" in str(call.excinfo.value)  # if not, it printed the wrong thing
            shown = getattr(call.excinfo.value, "inner_traceback", "") if raised else ""
            failure = re.sub(r"\x1b\[[\d;]*m", "", shown).strip()[-3000:] or "The check did not pass."
        with Path(LOG).open("a", encoding="utf-8") as log:
            log.write(json.dumps(failure) + "\n")
