"""Keeping a local copy of a release that is served over HTTP."""

import hashlib
import json
import time
from collections.abc import Iterable
from pathlib import Path

import httpx
import socksio
import tenacity

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import checksum, read_note, replace_text, replacing
from bengali_kg.wordnet.archives import MAX_UNPACKED, Unreadable, is_archive, require_whole
from bengali_kg.wordnet.lmf.file import is_lmf
from bengali_kg.wordnet.sources import NoSource, public_name

DOWNLOADS = "downloads"  # the folder in a warehouse
CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
TRIES = 4  # 1, 2 and 4 s apart, unless the server asks for more
LONGEST_PAUSE = 30
SILENCE = 30  # seconds to wait for the next byte
DEADLINE = 3600  # seconds for a whole body: a host that trickles would hold up every later run


class _Setback(Exception):
    """A failure that may pass."""

    def __init__(self, cause: str, wait: int = 0) -> None:
        super().__init__(cause)
        self.wait = wait


def download(url: str, folder: Path) -> Path:
    """The copy of `url` in `folder`, fetched again only if the server has another."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type((httpx.TransportError, _Setback)),
        stop=tenacity.stop_after_attempt(TRIES),
        wait=_pause,
        sleep=time.sleep,
        reraise=True,
    )
    try:
        with _client() as client:
            retrying(_refresh, client, url, copy := copy_of(url, folder))
    except (httpx.HTTPError, httpx.InvalidURL, socksio.SOCKSError, _Setback, UserError) as error:
        # Dagster would keep the error's chain, which may quote the whole URL.
        raise NoSource(
            f"Could not download {public_name(url)}: {str(error).rstrip('.')}.",
            "Try again, or fetch it yourself and pass the file to --source.",
        ) from None
    return copy


def copy_of(url: str, folder: Path) -> Path:
    return folder / hashlib.sha256(url.encode()).hexdigest()[:16]


def other_copies(urls: Iterable[str], folder: Path) -> list[Path]:
    """The files in `folder` that belong to none of `urls`."""
    kept = {copy_of(url, folder).name for url in urls}
    return [path for suffix in ("", ".json") for path in folder.glob("[0-9a-f]" * 16 + suffix) if path.stem not in kept]


def _client() -> httpx.Client:
    try:
        return httpx.Client(follow_redirects=True, timeout=SILENCE)
    except (ValueError, httpx.InvalidURL) as error:
        raise UserError(
            "ALL_PROXY, HTTPS_PROXY or HTTP_PROXY names a proxy that can't be used. Its address must start with "
            "http://, https://, socks5:// or socks5h://, so write socks:// as socks5://"
        ) from error


def _pause(state: tenacity.RetryCallState) -> float:
    failure = state.outcome.exception() if state.outcome else None
    asked = failure.wait if isinstance(failure, _Setback) else 0
    return min(max(2 ** (state.attempt_number - 1), asked), LONGEST_PAUSE)


def _refresh(client: httpx.Client, url: str, copy: Path) -> None:
    # A damaged copy is asked for without conditions, or the server would go on calling it up to date.
    note = read_note(copy.with_suffix(".json"))
    headers = note["conditions"] if copy.exists() and note.get("checksum") == checksum(copy) else {}
    with client.stream("GET", url, headers=headers) as response:
        if headers and response.status_code == httpx.codes.NOT_MODIFIED:
            return
        _require_success(response)
        with replacing(copy) as draft:
            _receive(response, draft)
    conditions = {ask: response.headers[told] for told, ask in CONDITIONS.items() if told in response.headers}
    replace_text(copy.with_suffix(".json"), json.dumps({"conditions": conditions, "checksum": checksum(copy)}))


def _require_success(response: httpx.Response) -> None:
    answer = f"the server answered {response.status_code} {response.reason_phrase}"
    if response.is_server_error or response.status_code in (httpx.codes.REQUEST_TIMEOUT, httpx.codes.TOO_MANY_REQUESTS):
        wait = response.headers.get("Retry-After", "")
        raise _Setback(answer, int(wait) if wait.isdecimal() else 0)
    if not response.is_success:
        raise UserError(answer)


def _receive(response: httpx.Response, draft: Path) -> None:
    deadline, promised = time.monotonic() + DEADLINE, int(response.headers.get("Content-Length", 0))
    with draft.open("wb") as file:
        for chunk in response.iter_bytes():
            file.write(chunk)
            if max(promised, file.tell()) > MAX_UNPACKED:
                raise UserError(f"it is over the limit of {MAX_UNPACKED:,} bytes")
            if time.monotonic() > deadline:
                raise UserError(f"it took over {DEADLINE} s")
    if is_lmf(draft):
        return
    if "html" in response.headers.get("Content-Type", "") and not is_archive(draft):
        raise UserError("the server sent a web page, not an archive")
    try:
        require_whole(draft)
    except Unreadable as error:  # without a Content-Length, only the archive itself shows that it was cut off
        raise _Setback(f"what the server sent is {error}") from error
