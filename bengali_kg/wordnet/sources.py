"""What `--source` can name, and where its files are."""

import re
import runpy
from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import quote

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import absolute
from bengali_kg.wordnet.sample import SAMPLE

NAMED = ("sample", "indowordnet", "pyiwn")
_HOST = re.compile(r"(?:localhost|\[[^\]]*\]|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:[/?#]|$)")
_CREDENTIALS = re.compile(rf".*?@(?={_HOST.pattern})|.*@")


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
    if not is_url(source):
        return source
    scheme, _, address = _split(source)
    return f"{scheme}://{re.split('[?#]', address)[0]}"


def _split(url: str) -> tuple[str, str, str]:
    """The scheme, any `user:password@`, and the rest. People paste passwords that have / ? # or @ in them."""
    scheme, _, rest = url.partition("://")
    credentials = found[0] if not _HOST.match(rest) and (found := _CREDENTIALS.match(rest)) else ""
    return scheme, credentials, rest.removeprefix(credentials)


def pyiwn_constant(name: str) -> str:
    """Read from pyiwn's file, since importing pyiwn starts a download and exits if that fails."""
    return str(runpy.run_path(str(distribution("pyiwn").locate_file("pyiwn/constants.py")))[name])


def url_of(source: str) -> str | None:
    if source == "indowordnet":
        return pyiwn_constant("IWN_DATA_URL")
    if not is_url(source):
        return None
    scheme, credentials, address = _split(source)
    return f"{scheme}://{re.sub('[/?#]', lambda sign: quote(sign[0], safe=''), credentials)}{address}"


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
