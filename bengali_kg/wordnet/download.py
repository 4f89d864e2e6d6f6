"""Keeping a local copy of a release that is served over HTTP."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

import httpx

from bengali_kg.errors import UserError
from bengali_kg.files import replace_text, replacing
from bengali_kg.wordnet.release import MAX_BYTES, is_archive
from bengali_kg.wordnet.sources import public_name

CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def download(url: str, folder: Path, warn: Callable[[str], None]) -> Path:
    """The copy of `url` in `folder`, fetched again only if the server has another."""
    copy = folder / hashlib.sha256(url.encode()).hexdigest()[:16]
    try:
        _refresh(url, copy)
    except (httpx.HTTPError, httpx.InvalidURL, UserError) as error:
        problem = f"Could not download {public_name(url)}: {error}."
        if not copy.exists():
            raise UserError(f"{problem} Try again, or fetch it yourself and pass the file to --source.") from error
        warn(f"{problem} Using the copy that was downloaded earlier.")
    return copy


def _refresh(url: str, copy: Path) -> None:
    conditions = copy.with_suffix(".json")
    headers = json.loads(conditions.read_bytes()) if copy.exists() and conditions.exists() else {}
    with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=30) as response:
        if headers and response.status_code == httpx.codes.NOT_MODIFIED:
            return
        if not response.is_success:
            raise UserError(f"the server answered {response.status_code} {response.reason_phrase}")
        with replacing(copy) as draft:
            with draft.open("wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    if file.tell() > MAX_BYTES:
                        raise UserError(f"it is over the limit of {MAX_BYTES:,} bytes")
            if not is_archive(draft):
                raise UserError(f"the server sent {response.headers.get('Content-Type', 'data')}, not an archive")
    known = {ask: response.headers[told] for told, ask in CONDITIONS.items() if told in response.headers}
    replace_text(conditions, json.dumps(known))
