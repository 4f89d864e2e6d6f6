"""Taking one language's files, and the synsets of parallel languages, out of a folder or an archive."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator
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
NODES_FILE, MAP_FILE = "ontology/nodes", "ontology/map"
PARALLEL = "parallel/all."  # before the name of a language: our name for its synset file


@dataclass(frozen=True)
class Release:
    """The synsets of one language, any parallel ones, the relations and the ontology, by lower-case path."""

    files: dict[str, bytes]
    skipped: list[str]  # files and folders that look as if they belong, but are not named as the layout has it
    languages: list[str]  # all that the source has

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


def read_release(path: Path, language: str, parallel: Collection[str] = ()) -> Release:
    """With those of the `parallel` languages that it has."""
    wanted = f"synsets/all.{language}"
    own = wanted, NODES_FILE, MAP_FILE, ADDED_FILE, REMOVED_FILE, ORIGINALS_FILE.format(language=language)
    try:
        with members(path) as found:
            release = _select(found, path, own, {f"synsets/all.{other}": PARALLEL + other for other in parallel})
    except Unreadable as error:
        raise UserError(f"{path} is {error}. If it was downloaded, fetch it again.") from error
    if wanted not in release.files:
        way_out = (
            f"It has: {', '.join(release.languages)}. Choose one with --language."
            if release.languages
            else "Give --source the folder that has synsets/ and synset_relations/."
        )
        if misnamed := [name for name in release.skipped if name.startswith(wanted)]:
            way_out = f"It has {misnamed[0]}. Rename that."
        raise UserError(f"No {language.title()} synsets in {path}: expected {wanted}. {way_out}")
    return release


def _select(found: Iterator[Member], path: Path, own: tuple[str, ...], parallel: dict[str, str]) -> Release:
    """The first of `own` is the synset file. Each of `parallel` is renamed, and has the limits to itself."""
    files: dict[str, bytes] = {}
    languages, skipped = set(), set()
    sizes, lines = Counter[str](), Counter[str]()
    for member in found:
        name = _name_in_release(member.path)
        if match := SYNSET_FILE.fullmatch(name):
            languages.add(match[1])
        if name in own or name in parallel or RELATION_FILE.fullmatch(name):
            if parallel.get(name, name) in files:
                raise UserError(f"{path} holds {name} twice. Give --source one release at a time.")
            part = parallel.get(name, "")
            _require_bounded(path, name, sizes[part] + member.size, lines[part])
            content = files[parallel.get(name, name)] = member.read()
            sizes[part] += len(content)
            lines[part] += max(content.count(b"\n"), content.count(b"\r"))
            _require_bounded(path, name, sizes[part], lines[part])
        elif stray := re.match(rf"synset_relations/[^./][^/]*/?|{re.escape(own[0])}\..*", name):
            skipped.add(stray[0])  # a subfolder is named once
    return Release(files, sorted(skipped), sorted(languages))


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
