"""The secret links of a team's reviewers. The warehouse keeps only a hash of each secret."""

import hashlib
import json
import secrets
import unicodedata
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import read_note, replace_text
from bengali_kg.settings.layers import OWNER_ONLY

FILE = "invitations.json"


class Invitation(NamedTuple):
    reviewer: str
    adjudicates: bool


def invite(warehouse: Path, reviewer: str, adjudicates: bool) -> str:
    """A new secret, in the place of any that the reviewer had."""
    secret = secrets.token_urlsafe(24)
    _replace(warehouse, reviewer, {_hashed(secret): Invitation(plain_name(reviewer), adjudicates)})
    return secret


def revoke(warehouse: Path, reviewer: str) -> None:
    if not _replace(warehouse, reviewer, {}):
        invited = ", ".join(sorted(own.reviewer for own in _read(warehouse).values())) or "nobody"
        raise UserError(f"{reviewer} has no link. These have one: {invited}.")


def invited(warehouse: Path, secret: str) -> Invitation | None:
    """It is looked up each time, so that a revoked link stops at once."""
    return _read(warehouse).get(_hashed(secret))


def plain_name(reviewer: str) -> str:
    if not (name := " ".join(unicodedata.normalize("NFC", reviewer).split())):
        raise UserError("A reviewer needs a name.")
    return name


def _replace(warehouse: Path, reviewer: str, new: dict[str, Invitation]) -> bool:
    """Whether the reviewer had one."""
    with FileLock(warehouse / ".invitations.lock"):
        before = _read(warehouse)
        others = {key: own for key, own in before.items() if own.reviewer.casefold() != plain_name(reviewer).casefold()}
        replace_text(warehouse / FILE, json.dumps({"format": 1, "invitations": others | new}), OWNER_ONLY)
    return others != before


def _read(warehouse: Path) -> dict[str, Invitation]:
    return {key: Invitation(*own) for key, own in read_note(warehouse / FILE).get("invitations", {}).items()}


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
