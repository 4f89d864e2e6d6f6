"""Artifacts, the plans that identify them before they exist, and the lineage between them."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from bengali_kg.errors import UserError

Labels = dict[str, Any]  # what tells one artifact from the others of its name: protocol, model, recipe, engine, fold


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Artifact:
    """An immutable folder of files: one part of a table, or one model."""

    name: str
    labels: Labels
    key: str  # a hash of everything that went into it
    digest: str  # a hash of its content
    sizes: dict[str, int]  # of its files, in bytes
    inputs: dict[str, str]  # the slot and the digest of each artifact that it was computed from
    facts: dict[str, Any]  # what is worth knowing without opening it, such as its rows and its time

    @cached_property
    def slot(self) -> str:
        """Its place in the manifest. Publishing an artifact replaces the one in the same slot."""
        return "/".join([self.name, *(f"{label}={value}" for label, value in sorted(self.labels.items()))])


@dataclass(frozen=True)
class Plan:
    """Everything that decides an artifact's content."""

    name: str
    code: str
    inputs: Sequence[Artifact] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    labels: Labels = field(default_factory=dict)

    @property
    def input_digests(self) -> dict[str, str]:
        return {artifact.slot: artifact.digest for artifact in self.inputs}

    @cached_property
    def key(self) -> str:
        return digest_of([self.name, self.labels, self.code, self.input_digests, self.settings])


class Current:
    """The published artifacts whose inputs, all the way up, are still the published ones."""

    def __init__(self, published: Iterable[Artifact]) -> None:
        by_slot = {artifact.slot: artifact for artifact in published}

        @cache
        def is_current(slot: str) -> bool:
            return all(
                other in by_slot and by_slot[other].digest == digest and is_current(other)
                for other, digest in by_slot[slot].inputs.items()
            )

        self.artifacts = [by_slot[slot] for slot in sorted(by_slot) if is_current(slot)]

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
