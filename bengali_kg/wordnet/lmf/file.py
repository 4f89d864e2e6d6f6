"""Taking one lexicon out of a WN-LMF file, as the lines of a source: one element in each, in JSON."""

import gzip
import hashlib
import json
import lzma
import re
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from bengali_kg.base.errors import UserError

if TYPE_CHECKING:
    import pyarrow as pa

MAX_BYTES = 300_000_000  # unpacked
HEADER, ENTRIES, SYNSETS = "lmf/lexicon", "lmf/entries", "lmf/synsets"  # in the place of a release's files
CODES = {
    **{"assamese": "as", "bengali": "bn", "bodo": "brx", "english": "en", "gujarati": "gu", "hindi": "hi"},
    **{"kannada": "kn", "kashmiri": "ks", "konkani": "kok", "malayalam": "ml", "marathi": "mr", "meitei": "mni"},
    **{"nepali": "ne", "oriya": "or", "punjabi": "pa", "sanskrit": "sa", "tamil": "ta", "telugu": "te", "urdu": "ur"},
}
PROLOGUE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-{version}.dtd">
"""
_OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7": lzma.open}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError)
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*<.*?LexicalResource", re.DOTALL)
_LEXICON = re.compile(rb"""<Lexicon\s(?:[^>"']|"[^"]*"|'[^']*')*>""")


@dataclass(frozen=True)
class Lexicon:
    path: Path
    content: bytes
    name: str
    language: str

    def checksums(self) -> dict[str, str]:
        return {self.name: hashlib.sha256(self.content).hexdigest()}

    def lines(self) -> pa.Table:
        from bengali_kg.base.relational import table_of

        resource = _loaded(self.path, self.content)
        lexicon = next(own for own in resource["lexicons"] if own["id"] == self.name)
        parts = {ENTRIES: lexicon.pop("entries", []), SYNSETS: lexicon.pop("synsets", [])}
        parts[HEADER] = [lexicon | {"lmf_version": resource["lmf_version"]}]
        rows = [
            (file, line, json.dumps(element, ensure_ascii=False))
            for file, elements in parts.items()
            for line, element in enumerate(elements, start=1)
        ]
        return table_of(rows, "file", "line", "text")


def is_lmf(path: Path) -> bool:
    try:
        with _opened(path) as file:
            return bool(_OPENING.match(file.read(1 << 16)))
    except _DAMAGE:
        return False


def read_lexicon(path: Path, name: str, language: str | None) -> Lexicon:
    """The one called `name`, or else the only one, or else the only one of `language`."""
    content = _unpacked(path)
    if b"<!ENTITY" in content:
        raise UserError(f"{path} declares XML entities, which no wordnet needs, and which can be used to do harm.")
    found = {_attribute(tag, "id"): _language(_attribute(tag, "language")) for tag in _LEXICON.findall(content)}
    if not found:
        raise UserError(f"{path} has no Lexicon. If it is an extension, give --source the wordnet that it extends.")
    fitting = [own for own in found if name in ("", own) and (not language or _language(language) == found[own])]
    if len(fitting) != 1:
        listed = ", ".join(f"{own} ({found[own]})" for own in found)
        asked = " and ".join(filter(None, [name and f"the id {name}", language and f"the language {language}"]))
        fault = "several lexicons" if fitting else f"no lexicon with {asked}"
        raise UserError(f"{path} has {fault}. It has: {listed}. Choose one with --lexicon ID.")
    return Lexicon(path, content, fitting[0], found[fitting[0]])


def _opened(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        return _OPENERS.get(file.read(2), open)(path, "rb")


def _unpacked(path: Path) -> bytes:
    try:
        with _opened(path) as file:
            content = file.read(MAX_BYTES + 1)
    except _DAMAGE as error:
        raise UserError(f"{path} is cut off or damaged ({error}). If it was downloaded, fetch it again.") from error
    if len(content) > MAX_BYTES:
        raise UserError(f"{path} unpacks to over the limit of {MAX_BYTES:,} bytes.")
    return content


def _attribute(tag: bytes, name: str) -> str:
    found = re.search(rf"""\s{name}\s*=\s*(["'])(.*?)\1""", tag.decode(errors="replace"))
    return found[2] if found else ""


def _language(code: str) -> str:
    names = {own: name for name, own in CODES.items()}
    return names.get(code.lower().partition("-")[0]) or re.sub(r"\W", "_", code.lower()) or "und"


def _loaded(path: Path, content: bytes) -> Any:
    """`wn` wants a file whose first two lines are letter for letter its own."""
    from wn import lmf

    prologue, root, rest = content.partition(b"<LexicalResource")
    version = found[1].decode() if (found := re.search(rb"WN-LMF-(?:relaxed-)?([\d.]+)\.dtd", prologue)) else "1.4"
    if version not in lmf.SUPPORTED_VERSIONS:
        raise UserError(
            f"{path} is WN-LMF {version}. Those that can be read are {', '.join(sorted(lmf.SUPPORTED_VERSIONS))}."
        )
    with tempfile.TemporaryDirectory() as folder:
        (plain := Path(folder, "wordnet.xml")).write_bytes(PROLOGUE.format(version=version).encode() + root + rest)
        try:
            return lmf.load(plain, progress_handler=None)
        except (lmf.LMFError, AssertionError, KeyError, ValueError) as error:
            cause = str(error.__cause__ or error) or "an element lacks something that it must have"
            raise UserError(f"{path} is not valid WN-LMF {version} in UTF-8: {cause}.") from error
