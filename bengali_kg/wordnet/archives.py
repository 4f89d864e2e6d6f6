"""The files of a folder or an archive. Archives are read in memory, never unpacked, so no name in one can do harm."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bengali_kg.base.errors import UserError

MAX_UNPACKED, MAX_ENTRIES = 2_000_000_000, 100_000
_IN_LAYOUT = ("synset*/**/*", "ontology/*")
_DAMAGE = (OSError, EOFError, KeyError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Unreadable(Exception):
    """The message completes the sentence "The file is ..."."""


class Member(NamedTuple):
    path: str
    size: int
    read: Callable[[], bytes]  # before the next member is asked for


def is_archive(path: Path) -> bool:
    try:
        return tarfile.is_tarfile(path) or zipfile.is_zipfile(path)
    except (EOFError, zlib.error):
        return False


@contextmanager
def members(path: Path) -> Iterator[Iterator[Member]]:
    try:
        if path.is_dir():
            yield _in_folder(path)
        elif not is_archive(path):
            raise Unreadable("not an archive (.tar.gz or .zip), or not a whole one")
        else:
            yield _in_tar(path) if tarfile.is_tarfile(path) else _in_zip(path)
    except _DAMAGE as error:
        raise Unreadable(f"cut off, damaged or closed to you ({error})") from error


def require_whole(path: Path) -> None:
    with members(path) as found:
        for _ in found:
            pass


def _in_folder(path: Path) -> Iterator[Member]:
    patterns = [top + pattern for top in ("", "iwn_data/") for pattern in _IN_LAYOUT]
    for file in (file for pattern in patterns for file in path.glob(pattern, case_sensitive=False)):
        if file.is_file():
            yield Member(file.relative_to(path).as_posix(), file.stat().st_size, file.read_bytes)


def _in_zip(path: Path) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        _require_bounded(sum(info.file_size for info in archive.filelist), len(archive.filelist))
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} fails its checksum")
        for info in archive.filelist:
            if not info.is_dir():
                yield Member(info.filename.replace("\\", "/"), info.file_size, partial(archive.read, info))


def _in_tar(path: Path) -> Iterator[Member]:
    with tarfile.open(path) as tar:
        for count, entry in enumerate(tar, start=1):
            _require_bounded(entry.offset_data + entry.size, count)
            if entry.isfile():
                yield Member(entry.name, entry.size, partial(_read_entry, tar, entry))
        while tar.fileobj.read(1 << 20):  # gzip's checksum comes last
            _require_bounded(tar.fileobj.tell(), 0)
        # Following a link scans the whole archive, so links wait until that is known to be within the limits.
        for link in tar:
            if link.issym() or link.islnk():
                yield Member(link.name, 0, partial(_read_entry, tar, link))


def _read_entry(tar: tarfile.TarFile, entry: tarfile.TarInfo) -> bytes:
    if not (stream := tar.extractfile(entry)):
        raise tarfile.TarError(f"{entry.name} is not a file")
    return stream.read()


def _require_bounded(size: int, entries: int) -> None:
    if size > MAX_UNPACKED or entries > MAX_ENTRIES:
        raise UserError(f"The archive unpacks to over the limit of {MAX_UNPACKED:,} bytes or {MAX_ENTRIES:,} files.")
