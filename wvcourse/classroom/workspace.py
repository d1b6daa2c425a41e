"""Giving a learner their own copy of the notebooks, and keeping it up to date without touching their work."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wvcourse.support.files import replacing

DEFAULT_FOLDER = "my-wvcourse"
RECORD = ".wvcourse.json"  # the SHA-256 of each file as we copied it: any other content is the learner's


class Copied(NamedTuple):
    added: list[str]
    updated: list[str]  # untouched by the learner, and replaced by the course's newer version
    outdated: list[str]  # changed by the learner and kept, although the course's version has changed too


def course_folder() -> Path:
    """Where the originals are: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "course" if (package / "course").is_dir() else package.parent


def default_working_folder() -> Path:
    """The working folder that we are in, if any, so that one is never made inside another."""
    here = Path.cwd()
    return next(
        (folder for folder in (here, *here.parents) if (folder / RECORD).is_file()), here / DEFAULT_FOLDER
    )


def copy_course(course: Path, folder: Path, with_solutions: bool = False) -> Copied:
    """Copy what is missing from `folder`, and refresh only files that are still exactly as we left them."""
    folder.mkdir(parents=True, exist_ok=True)
    record, copied = _read_record(folder), Copied([], [], [])
    for name in _course_files(course, with_solutions):
        content, target = (course / name).read_bytes(), folder / name
        newest, current = _digest(content), _digest(target.read_bytes()) if target.exists() else None
        if current not in (None, newest, record.get(name)):
            if record.get(name) != newest:
                copied.outdated.append(name)
            continue
        if current != newest:
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as file:
                file.write(content)
            (copied.updated if current else copied.added).append(name)
        record[name] = newest
    with replacing(folder / RECORD) as file:
        file.write(json.dumps(record, indent=1).encode())
    return copied


def _course_files(course: Path, with_solutions: bool) -> Iterator[str]:
    for part in ["notebooks", "exercises", *(["solutions"] if with_solutions else [])]:
        yield from (f"{part}/{path.name}" for path in sorted((course / part).glob("*.ipynb")))


def _read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}  # with no record, every file that differs counts as the learner's


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
