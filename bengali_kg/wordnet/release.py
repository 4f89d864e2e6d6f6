"""Taking one language's files out of a folder or an archive. Archives are read in memory, never unpacked."""

import hashlib
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from bengali_kg.errors import UserError

if TYPE_CHECKING:
    import pyarrow as pa

MAX_BYTES = 500_000_000
PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")
SYNSET_FILE = re.compile(r"synsets/all\.(\w+)")
RELATION_FILE = re.compile(rf"synset_relations/(\w[\w-]*)\.(?:{'|'.join(PARTS_OF_SPEECH)})")
REVIEWED_FILE = "synset_reviews/added.tsv"  # in our own export: the edges that reviewers added


@dataclass(frozen=True)
class Release:
    """The synsets of one language and all the relations, by lower-case path within the release."""

    files: dict[str, bytes]
    skipped: list[str]  # files that look as if they belong, but are not named as the layout has it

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
        from bengali_kg.relational import table_of  # the peer benchmark reads a release without DuckDB or pyarrow

        return table_of(self.rows(), "file", "line", "text")


class _Member(NamedTuple):
    path: str
    size: int
    read: Callable[[], bytes]


def is_archive(path: Path) -> bool:
    return tarfile.is_tarfile(path) or zipfile.is_zipfile(path)


def read_release(path: Path, language: str) -> Release:
    try:
        return _select(_members(path), path, language)
    except (OSError, EOFError, KeyError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"Could not read {path}: {error}. Is it complete, and readable?") from error


def _members(path: Path) -> Iterator[_Member]:
    if path.is_dir():
        for file in [*path.glob("[sS]*/*"), *path.glob("iwn_data/[sS]*/*")]:
            if file.is_file():
                yield _Member(file.relative_to(path).as_posix(), file.stat().st_size, file.read_bytes)
    elif not is_archive(path):
        raise UserError(f"{path} is not a folder, or a whole .tar.gz or .zip. If it was downloaded, fetch it again.")
    elif tarfile.is_tarfile(path):
        with tarfile.open(path) as tar:
            for entry in tar:
                if not entry.isdir():
                    yield _Member(entry.name, entry.size, partial(_read_entry, tar, entry))
    else:
        with zipfile.ZipFile(path) as archive:
            for info in archive.infolist():
                if not info.is_dir():
                    yield _Member(info.filename.replace("\\", "/"), info.file_size, partial(archive.read, info))


def _read_entry(tar: tarfile.TarFile, entry: tarfile.TarInfo) -> bytes:
    """A link is followed within the archive."""
    if not (stream := tar.extractfile(entry)):
        raise tarfile.TarError(f"{entry.name} is not a file")
    return stream.read(MAX_BYTES)


def _select(members: Iterator[_Member], path: Path, language: str) -> Release:
    wanted = f"synsets/all.{language}"
    files: dict[str, bytes] = {}
    languages, skipped, size = set(), [], 0
    for member in members:
        name = "/".join(PurePosixPath(member.path).parts[-2:]).lower()
        if match := SYNSET_FILE.fullmatch(name):
            languages.add(match[1])
        if name in (wanted, REVIEWED_FILE) or RELATION_FILE.fullmatch(name):
            if name in files:
                raise UserError(f"{path} holds {name} twice. Give --source one release at a time.")
            if (size := size + member.size) > MAX_BYTES:
                raise UserError(f"{name} takes {path} over the limit of {MAX_BYTES:,} bytes for one language.")
            files[name] = member.read()
        elif re.match(r"synset_relations/[^.]", name) or name.startswith(wanted + "."):
            skipped.append(name)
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
