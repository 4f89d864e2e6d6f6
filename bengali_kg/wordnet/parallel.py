"""Parallel languages: those whose synsets have the same ids as ours."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bengali_kg.base.errors import UserError
from bengali_kg.wordnet.release import PARALLEL, Release, read_release
from bengali_kg.wordnet.sources import lasting_name, public_name

DEFAULT = "hindi"  # which most of IndoWordNet was translated from


class Parallel(NamedTuple):
    language: str
    source: str  # empty for that of our own language

    @classmethod
    def of(cls, setting: str) -> Parallel:
        """Given `LANGUAGE` or `LANGUAGE=SOURCE`."""
        language, _, source = setting.partition("=")
        return cls(language.strip().lower(), source.strip())

    def __str__(self) -> str:
        return f"{self.language}={self.source}" if self.source else self.language


def lasting_parallel(settings: Sequence[str], base: Path) -> list[str]:
    parallels = map(Parallel.of, settings)
    return [str(Parallel(language, source and lasting_name(source, base))) for language, source in parallels]


def public_parallel(settings: Sequence[str]) -> list[str]:
    return [str(Parallel(language, public_name(source))) for language, source in map(Parallel.of, settings)]


def read_with_parallel(path: Path, language: str, settings: Sequence[str] | None, paths: Mapping[str, Path]) -> Release:
    """Without `settings`, it takes the default language if the release has that. `paths` are those of the sources."""
    if settings is None:
        return read_release(path, language, {DEFAULT} - {language})
    sources = dict(map(Parallel.of, settings))
    if language in sources:
        raise UserError(f"{language.title()} is the warehouse's own language, so it can't be a parallel one.")
    release = read_release(path, language, [other for other, source in sources.items() if not source])
    files = dict(release.files)
    for other, source in sources.items():
        if source:
            files[PARALLEL + other] = read_release(paths[source], other).files[f"synsets/all.{other}"]
        elif PARALLEL + other not in files:
            raise UserError(
                f"No {other.title()} synsets in {path}, which has: {', '.join(release.languages)}. Name one of "
                f"those with --parallel, or another source as in {other}=SOURCE, or none with --parallel ''."
            )
    return replace(release, files=files)
