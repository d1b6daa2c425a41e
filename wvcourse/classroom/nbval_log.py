"""A pytest plugin that writes down nbval's verdict on each cell at once, so that it survives a kill."""

import json
import re
from pathlib import Path

import pytest

LOG = "verdicts.jsonl"


def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo) -> None:
    if call.when == "call" or (call.when == "setup" and call.excinfo):  # a skipped cell gets no call
        failure = ""
        if call.excinfo:
            shown = getattr(call.excinfo.value, "inner_traceback", None) or "The check did not finish."
            failure = re.sub(r"\x1b\[[\d;]*m", "", shown).strip()[-3000:] or "Failed."
        with Path(LOG).open("a", encoding="utf-8") as log:
            log.write(json.dumps(failure) + "\n")
