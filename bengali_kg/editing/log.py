"""The file of verdicts: a line of JSON for each entry. Their order in it means nothing, and nor does a repeat."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from bengali_kg.base.errors import UserError, listed
from bengali_kg.base.files import replacing
from bengali_kg.editing.verdicts import Entry, Format2, Logged, Remark, Withdrawal

FORMAT = 3
WAY_ON = (
    "Mend such a line, or restore the file. To go on without it, use `bengali-kg review set-aside`, which keeps it in "
    "a file of its own."
)


class BadLine(NamedTuple):
    number: int
    cause: str


def read_entries(path: Path, way_on: str = WAY_ON) -> list[Entry]:
    """A bad line refuses them all: without one rejection, an export could be wrong."""
    entries, bad = _parse(path)
    if bad:
        causes = [f"Line {number}: {cause}." for number, cause in bad]
        raise UserError(listed(f"{path} is damaged.", causes) + f"\n{way_on}")
    return entries


def append_entries(path: Path, entries: Iterable[Entry]) -> None:
    """They are on disk when this returns."""
    records = ({"format": FORMAT} | entry.model_dump(mode="json", exclude_defaults=True) for entry in entries)
    _append(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode())


def set_aside(path: Path, aside: Path) -> list[BadLine]:
    """Move the bad lines to the end of `aside`."""
    if bad := _parse(path)[1]:
        numbers, lines = {line.number for line in bad}, list(enumerate(path.read_bytes().splitlines(), start=1))
        _append(aside, b"".join(line + b"\n" for number, line in lines if number in numbers))
        with replacing(path) as draft:
            draft.write_bytes(b"".join(line + b"\n" for number, line in lines if number not in numbers))
    return bad


def _append(path: Path, lines: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab+", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        rest = lines if file.read(1) in (b"", b"\n") else b"\n" + lines
        try:
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except BaseException:
            file.truncate(size)
            raise


def _parse(path: Path) -> tuple[list[Entry], list[BadLine]]:
    entries: dict[str, Entry] = {}
    bad = []
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], start=1):
        try:
            if line.strip() and entries.setdefault((entry := _entry(path, line)).key, entry) != entry:
                bad.append(BadLine(number, "an earlier line has the same key, and says something else"))
        except ValidationError as error:
            fault = error.errors()[0]
            found = f" is {fault['input']!r}" if isinstance(fault["input"], str | int) else ""
            bad.append(BadLine(number, f"{'.'.join(map(str, fault['loc']))}{found}: {fault['msg']}"))
        except json.JSONDecodeError, UnicodeDecodeError:
            bad.append(BadLine(number, "it is cut short, or is not JSON"))
        except ValueError as error:
            bad.append(BadLine(number, str(error)))
    return list(entries.values()), bad


def _entry(path: Path, line: bytes) -> Entry:
    match record := json.loads(line):
        case {"format": int(later)} if later > FORMAT:
            raise UserError(f"{path} was written by a newer bengali-kg. Upgrade to open it.")
        case {"format": 2}:
            return Format2.model_validate(record).migrated()
        case {"format": 3, "withdraws": _}:
            return Withdrawal.model_validate(record)
        case {"format": 3, "remarks_on": _}:
            return Remark.model_validate(record)
        case {"format": 3}:
            logged = Logged.model_validate(record)
            if logged.stated is not None and len(logged.stated) != len(logged.said.facts()):
                raise ValueError("its edit does not fit what it has as stated")
            return logged
    raise ValueError("it is not a verdict")
