"""The workbench over HTTP: one page with its files, and the calls that the page makes."""

import asyncio
import json
import shutil
import tempfile
import unicodedata
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from bengali_kg.base.errors import UserError, explain
from bengali_kg.workbench.cards import Json
from bengali_kg.workbench.desk import Desk, Visitor
from bengali_kg.workbench.invitations import invited
from bengali_kg.workbench.queues import Choice

STATIC, FONTS = Path(__file__).with_name("static"), Path(__file__).parents[1] / "report/font"
LOOPBACK_NAMES = ["127.0.0.1", "localhost"]
MAX_BODY = 100_000  # bytes
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
type Text = Annotated[str, Field(max_length=5000)]


class Asked(BaseModel):
    """The body of any call. Each reads the fields that it needs."""

    choice: Choice | None = None
    cells: dict[str, Text] = {}
    keys: list[str] = []
    text: Text = ""
    synset_id: int = 0
    layout: Literal["iwn", "lmf"] = "iwn"
    adjudicates: bool = False
    skip: bool = False
    restart: bool = False


CALLS: dict[str, Callable[[Desk, Visitor, Asked], Json | Response]] = {
    "about": lambda desk, visitor, asked: desk.about(visitor),
    "next": lambda desk, visitor, asked: desk.next(
        visitor, asked.choice or Choice(name="words"), asked.skip, asked.restart
    ),
    "judge": lambda desk, visitor, asked: desk.judge(
        visitor, {name: text.strip() for name, text in asked.cells.items()}, asked.choice, asked.adjudicates
    ),
    "undo": lambda desk, visitor, asked: desk.undo(visitor, asked.keys, asked.choice),
    "search": lambda desk, visitor, asked: desk.search(visitor, asked.text),
    "roots": lambda desk, visitor, asked: desk.roots(visitor),
    "synset": lambda desk, visitor, asked: desk.synset(visitor, asked.synset_id),
    "places": lambda desk, visitor, asked: desk.places(visitor, asked.cells),
    "progress": lambda desk, visitor, asked: desk.progress(),
    "download": lambda desk, visitor, asked: _download(desk, asked.layout),
}
LENGTHY = ("places", "download")  # and so are served beside the others


def workbench(desk: Desk, for_a_team: bool = False, reviewer: str = "") -> Starlette:
    """For a team, each call needs a secret. Otherwise it must come from the page, on this machine."""

    in_turn = asyncio.Lock()  # which, unlike the desk's own lock, serves those who came first

    def visitor_of(request: Request) -> Visitor:
        translated = _sentences(request.headers.get("X-Language") == "bn")
        if for_a_team:
            if not (
                found := invited(desk.warehouse.path, request.headers.get("Authorization", "").removeprefix("Bearer "))
            ):
                raise HTTPException(401, "This link is not valid, or has been revoked. Ask for a new one.")
            return Visitor(found.reviewer, found.adjudicates, translated)
        # Another site can send no JSON without asking first, and nothing here answers that.
        is_json = request.headers.get("Content-Type", "").startswith("application/json")
        if not is_json or urlsplit(request.headers.get("Origin", str(request.url))).netloc != request.url.netloc:
            raise HTTPException(403, "Only the workbench's own page may call this.")
        name = unicodedata.normalize("NFC", unquote(request.headers.get("X-Reviewer", ""))).strip()
        return Visitor(name or reviewer, True, translated)

    async def call(request: Request) -> Response:
        if not (answer := CALLS.get(request.path_params["name"])):
            raise HTTPException(404)
        visitor = visitor_of(request)
        if (
            not request.headers.get("Content-Length", "").isdecimal()
            or int(request.headers["Content-Length"]) > MAX_BODY
        ):
            raise HTTPException(413, f"A call must give its length, which may be {MAX_BODY:,} bytes.")
        asked = Asked.model_validate_json(await request.body())
        async with nullcontext() if request.path_params["name"] in LENGTHY else in_turn:
            result = await run_in_threadpool(answer, desk, visitor, asked)
        return result if isinstance(result, Response) else JSONResponse(result)

    def page(request: Request) -> Response:
        return FileResponse(STATIC / "index.html", headers=PAGE_HEADERS)

    addresses = ("/", "/review/{queue}", "/browse", "/synset/{synset_id:int}", "/progress")
    return Starlette(
        routes=[
            *(Route(address, page) for address in addresses),
            Route("/api/{name}", call, methods=["POST"]),
            Mount("/static", StaticFiles(directory=STATIC)),
            Mount("/font", StaticFiles(directory=FONTS)),
        ],
        middleware=[] if for_a_team else [Middleware(TrustedHostMiddleware, LOOPBACK_NAMES, www_redirect=False)],
        exception_handlers=dict.fromkeys([UserError, OSError, ValidationError, HTTPException], _refusal),
    )


def _refusal(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return JSONResponse({"error": error.detail}, error.status_code)
        case UserError() | OSError():
            return JSONResponse({"error": explain(error)}, 409)
        case ValidationError():
            fault = error.errors()[0]
            return JSONResponse({"error": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"}, 422)
    raise error


@cache
def _sentences(in_bengali: bool) -> dict[str, str]:
    return json.loads((STATIC / "labels/bn.json").read_bytes())["sentences"] if in_bengali else {}


def _download(desk: Desk, layout: str) -> Response:
    from bengali_kg.export.wordnet import export_iwn, export_lmf

    with tempfile.TemporaryDirectory() as scratch:
        (export_iwn if layout == "iwn" else export_lmf)(desk.warehouse.store(), folder := Path(scratch, "wordnet"))
        return Response(
            Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes(), media_type="application/zip"
        )
