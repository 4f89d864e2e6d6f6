"""What `--source` can name, and where its files are."""

import re
from collections.abc import Callable
from pathlib import Path

from bengali_kg.errors import UserError
from bengali_kg.files import absolute
from bengali_kg.unimported import constants_of
from bengali_kg.wordnet.sample import SAMPLE

NAMED = ("sample", "indowordnet", "pyiwn")


class NoSource(UserError):
    """A source can't be reached, though it may come back."""

    def __init__(self, cause: str, way_out: str) -> None:
        super().__init__(f"{cause} {way_out}")
        self.cause = cause


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def lasting_name(source: str, base: Path) -> str:
    """`source` in a form that means the same from any working folder. A relative path starts at `base`."""
    return source if source in NAMED or is_url(source) else str(absolute(source, base))


def public_name(source: str) -> str:
    """`source` without the password or the token that a URL may carry."""
    return re.sub(r"(?<=://)[^/]*@|[?#].*", "", source) if is_url(source) else source


def pyiwn_constant(name: str) -> str:
    """Read from pyiwn's file, since importing pyiwn starts a download and exits if that fails."""
    return str(constants_of("pyiwn", "constants.py")[name])


def url_of(source: str) -> str | None:
    return pyiwn_constant("IWN_DATA_URL") if source == "indowordnet" else source if is_url(source) else None


def locate(source: str, download: Callable[[str], Path]) -> Path:
    """The folder or the archive on this machine that holds `source`."""
    if source == "sample":
        return SAMPLE
    if url := url_of(source):
        return download(url)
    path = Path(pyiwn_constant("IWN_DATA_PATH") if source == "pyiwn" else source)
    if not path.exists():
        raise NoSource(
            f"There is no source at {path}.",
            f"Give --source a folder, a .tar.gz or .zip, a URL, or one of: {', '.join(NAMED)}.",
        )
    return path
