"""Taking one language's files out of a folder or an archive."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from bengali_kg.base.errors import UserError
from bengali_kg.wordnet.archives import Member, Unreadable, members

if TYPE_CHECKING:
    import pyarrow as pa

MAX_BYTES, MAX_LINES = 200_000_000, 5_000_000  # of one language, with the relations
PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")
SYNSET_FILE = re.compile(r"synsets/all\.(\w+)")
RELATION_FILE = re.compile(rf"synset_relations/(\w[\w-]*)\.(?:{'|'.join(PARTS_OF_SPEECH)})")
# Our own export says how to undo what reviewers did: which edges they added or removed, and what each synset was.
ADDED_FILE, REMOVED_FILE = "synset_reviews/added.tsv", "synset_reviews/removed.tsv"
ORIGINALS_FILE = "synset_reviews/original.{language}"


@dataclass(frozen=True)
class Release:
    """The synsets of one language and all the relations, by lower-case path within the release."""

    files: dict[str, bytes]
    skipped: list[str]  # files and folders that look as if they belong, but are not named as the layout has it

    def checksums(self) -> dict[str, str]:
        return {name: hashlib.sha256(content).hexdigest() for name, content in self.files.items()}

    def rows(self) -> list[tuple[str, int, str]]:
        r"""(file, line, text) for every line that is not blank. A byte that is not UTF-8 is written like \xe9."""
        return [
            (name, number, text)
            for name, content in sorted(self.files.items())
            for number, line in enumerate(content.splitlines(), start=1)
            if (text := line.decode("utf-8-sig", errors="backslashreplace")).strip()
        ]

    def lines(self) -> "pa.Table":
        from bengali_kg.base.relational import table_of  # the peer benchmark reads a release without DuckDB or pyarrow

        return table_of(self.rows(), "file", "line", "text")


def read_release(path: Path, language: str) -> Release:
    try:
        with members(path) as found:
            return _select(found, path, language)
    except Unreadable as error:
        raise UserError(f"{path} is {error}. If it was downloaded, fetch it again.") from error


def _select(found: Iterator[Member], path: Path, language: str) -> Release:
    wanted = f"synsets/all.{language}"
    of_review = ADDED_FILE, REMOVED_FILE, ORIGINALS_FILE.format(language=language)
    files: dict[str, bytes] = {}
    languages, skipped, size, lines = set(), set(), 0, 0
    for member in found:
        name = _name_in_release(member.path)
        if match := SYNSET_FILE.fullmatch(name):
            languages.add(match[1])
        if name in (wanted, *of_review) or RELATION_FILE.fullmatch(name):
            if name in files:
                raise UserError(f"{path} holds {name} twice. Give --source one release at a time.")
            _require_bounded(path, name, size + member.size, lines)
            content = files[name] = member.read()
            size, lines = size + len(content), lines + max(content.count(b"\n"), content.count(b"\r"))
            _require_bounded(path, name, size, lines)
        elif stray := re.match(rf"synset_relations/[^./][^/]*/?|{re.escape(wanted)}\..*", name):
            skipped.add(stray[0])  # a subfolder is named once
    if wanted not in files:
        way_out = (
            f"It has: {', '.join(sorted(languages))}. Choose one with --language."
            if languages
            else "Give --source the folder that has synsets/ and synset_relations/."
        )
        if misnamed := [name for name in skipped if name.startswith(wanted)]:
            way_out = f"It has {misnamed[0]}. Rename that."
        raise UserError(f"No {language.title()} synsets in {path}: expected {wanted}. {way_out}")
    return Release(files, sorted(skipped))


def _name_in_release(path: str) -> str:
    """The path from the layout's own folder on, whatever an archive has above that."""
    parts = PurePosixPath(path.lower()).parts
    start = parts.index("synset_relations") if "synset_relations" in parts[:-1] else -2
    return "/".join(parts[start:])


def _require_bounded(path: Path, name: str, size: int, lines: int) -> None:
    if size > MAX_BYTES or lines > MAX_LINES:
        raise UserError(
            f"{name} takes {path} over the limit for one language: {MAX_BYTES:,} bytes and {MAX_LINES:,} lines."
        )
