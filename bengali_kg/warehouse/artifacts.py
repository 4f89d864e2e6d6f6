"""Artifacts, the plans that identify them before they exist, and the lineage between them."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from bengali_kg.base.errors import UserError

Labels = dict[str, Any]  # what tells one artifact from the others of its name: protocol, model, recipe, engine, fold


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Artifact:
    """An immutable folder of files: one part of a table, or one model."""

    name: str
    labels: Labels
    key: str  # a hash of everything that went into it
    digest: str  # a hash of its values, however they are written
    checksum: str  # a hash of its files
    sizes: dict[str, int]  # of its files, in bytes
    inputs: dict[str, str]  # the digest of each, by its address; or by its name, for all the artifacts of that name
    facts: dict[str, Any]  # what is worth knowing without opening it, such as its rows and its time

    @classmethod
    def of(cls, record: dict[str, Any]) -> Artifact:
        """From its JSON. In format 1, a digest was a hash of the files."""
        return cls(**{"checksum": record["digest"], **record})

    @cached_property
    def address(self) -> str:
        """Its place in the manifest. Publishing an artifact replaces the one at the same address."""
        return "/".join([self.name, *(f"{label}={value}" for label, value in sorted(self.labels.items()))])


def joint_digest(artifacts: Sequence[Artifact]) -> str:
    """That of an asset as a whole."""
    if len(artifacts) == 1 and not artifacts[0].labels:
        return artifacts[0].digest
    return digest_of({artifact.address: artifact.digest for artifact in artifacts})


@dataclass(frozen=True)
class Plan:
    """Everything that decides an artifact's content."""

    name: str
    code: str
    inputs: Mapping[str, str] = field(default_factory=dict)  # as in `Artifact`
    values: Mapping[str, Any] = field(default_factory=dict)  # settings, and whatever else counts, as JSON
    labels: Labels = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        return digest_of([self.name, self.labels, self.code, self.inputs, self.values])


class Current:
    """The published artifacts whose inputs, all the way up, are still the published ones."""

    def __init__(self, published: Iterable[Artifact]) -> None:
        by_address = {artifact.address: artifact for artifact in published}

        @cache
        def is_current(address: str) -> bool:
            return all(digest_now(other) == digest for other, digest in by_address[address].inputs.items())

        @cache
        def digest_now(reference: str) -> str | None:
            if "/" in reference:
                return by_address[reference].digest if reference in by_address and is_current(reference) else None
            parts = [part for address, part in by_address.items() if part.name == reference and is_current(address)]
            return joint_digest(parts) if parts else None

        self.artifacts = [by_address[address] for address in sorted(by_address) if is_current(address)]

    def keys(self) -> set[str]:
        return {artifact.key for artifact in self.artifacts}

    def all(self, name: str, **labels: object) -> list[Artifact]:
        return [found for found in self.artifacts if found.name == name and labels.items() <= found.labels.items()]

    def some(self, name: str, **labels: object) -> list[Artifact]:
        if not (found := self.all(name, **labels)):
            raise UserError(f"The warehouse has no current {name}. Materialise it first, or use `bengali-kg run`.")
        return found

    @property
    def release(self) -> int:
        """The number of the release that these artifacts come from."""
        return int(self.one("changes").facts["release"])

    def one(self, name: str, **labels: object) -> Artifact:
        [found] = self.some(name, **labels)
        return found
