"""Carrying requests to their answers: Starlette, and which thread each runs on."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from laden.model import maxima
from laden.model.errors import BadInput, Refused
from laden.model.party import Record
from laden.rules.rule_files import load_rules, shipped_games
from laden.web import api, belongings, routes
from laden.web.access import Door
from laden.web.board import render
from laden.web.dialogs import old_parties
from laden.web.links import MASTER
from laden.web.live import Live
from laden.web.routes import Answer, answered
from laden.web.venues import Venues
from laden.web.visits import Reply, Venue, Visit
from laden.web.workers import Workers

# Python asks Windows' registry for these, and some programs write wrong answers there.
for _ending, _kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
    mimetypes.add_type(_kind, _ending)

BODY_BYTES, HOSTED_UPLOAD_BYTES = 1_000_000, 10_000_000


def app_of(venues: Venues, url: str = "") -> Starlette:
    """`url` is the server's address behind a reverse proxy."""
    thinkers, workers = ThreadPoolExecutor(2, "planner"), Workers()

    async def look(answer: Answer, request: Request) -> Response:
        return _response(await run_in_threadpool(answered, answer, await _visit(request)))

    async def think(answer: Answer, request: Request) -> Response:
        visit = await _visit(request)
        await venues.living(visit.venue)
        if venues.host:
            reply = await workers.answer(visit)
        else:
            reply = await asyncio.wrap_future(thinkers.submit(answered, answer, visit))
        visit.venue.shown_plans[visit.master].keep(visit.plans)
        return _response(reply)

    async def edit(answer: Answer, request: Request) -> Response:
        visit = await _visit(request)
        live = await venues.living(visit.venue)

        def make(visit: Visit) -> Reply | str:
            if visit.venue.is_deleted or not visit.venue.tokens.role(request.state.token):
                return Reply("This link has been revoked.", 401, "text/plain")
            if venues.host and visit.path != "/do/delete":
                belongings.check_size(Path(visit.venue.table.keeper.path).parent)
            return answer(visit)

        async def write() -> Reply:
            if (
                venues.host
                and visit.path in routes.UPLOADING
                and (trial := await workers.answer(visit)).status != 200
            ):
                return trial
            return await live.write(partial(answered, make, visit))

        if not (key := request.headers.get("idempotency-key")):
            return _response(await write())
        try:
            return _response(
                await live.retries.once(f"{visit.master} {visit.path} {key} ".encode() + visit.body, write)
            )
        except Refused as error:
            return _response(routes.refusal(error, visit))

    async def page(request: Request) -> Response:
        if not request.state.venue:
            return HTMLResponse(render("lobby", games=list(map(load_rules, shipped_games())), trouble=""))
        await (live := await venues.living(request.state.venue)).look()
        return await look(partial(_page, live), request)

    async def events(request: Request) -> Response:
        seen, venue = (
            request.headers.get("last-event-id") or request.query_params.get("seen", ""),
            _venue(request),
        )
        live = await venues.living(venue)

        def is_welcome() -> bool:
            return bool(venue.tokens.role(request.state.token)) and not venue.is_deleted

        stream = live.events(live.feeds[_is_master(request)], seen, is_welcome)
        return EventSourceResponse(stream, sep="\n", send_timeout=30)

    @asynccontextmanager
    async def watching(_: Starlette) -> AsyncIterator[None]:
        watcher = asyncio.create_task(venues.watch())
        yield
        watcher.cancel()
        workers.stop()

    upload_bytes = BODY_BYTES + (HOSTED_UPLOAD_BYTES if venues.host else maxima.IMPORT_BYTES)
    posts = [
        Route(
            path,
            partial(carry, answer),
            methods=["POST"],
            max_body_size=upload_bytes if path in routes.UPLOADING else BODY_BYTES,
        )
        for carry, answers in ((think, routes.THINKING), (edit, routes.EDITING))
        for path, answer in answers.items()
    ]
    return Starlette(
        routes=[
            Route("/", page),
            Route("/health", lambda _: PlainTextResponse("ok")),
            Route("/enter", lambda request: PlainTextResponse(request.state.role), methods=["POST"]),
            Route(
                "/api/tables",
                partial(_start_table, venues),
                methods=["POST"],
                max_body_size=maxima.IMPORT_BYTES,
            ),
            *(Route(path, partial(look, answer)) for path, answer in routes.LOOKING.items()),
            Route("/events", events),
            *posts,
            Mount("/static", StaticFiles(packages=[("laden.web", "static")])),
        ],
        middleware=[Middleware(Door, venues, url), Middleware(GZipMiddleware, compresslevel=6)],
        exception_handlers={ClientDisconnect: lambda *_: Response(status_code=400)},
        lifespan=watching,
    )


def _page(live: Live, visit: Visit) -> str:
    board = live.feeds[visit.master].board
    games = [] if board.report or board.trouble else list(map(load_rules, shipped_games()))
    return visit.render(
        "page", board=board, games=games, old=list(old_parties(visit)) if games and visit.master else []
    )


class _NewTable(Record, frozen=True):
    game: str = ""
    example: bool = False


async def _start_table(venues: Venues, request: Request) -> Response:
    """The body is JSON, or else a download or a party file."""
    if request.state.venue or not venues.host:
        raise HTTPException(404)
    body = await request.body()
    try:
        is_json = body.lstrip().startswith(b"{")
        asked = api.decoded(body, _NewTable) if is_json else _NewTable()
        upload, is_stranger = b"" if is_json else body, not request.state.role
        name, tokens = await run_in_threadpool(
            venues.host.start, asked.game, asked.example, upload, is_stranger
        )
    except (BadInput, Refused) as error:
        return _response(api.answer(error.view(), 429 if isinstance(error, Refused) else 400))
    return _response(api.answer({"path": f"/t/{name}/", "master": tokens.master, "player": tokens.player}))


def _venue(request: Request) -> Venue:
    if not isinstance(venue := request.state.venue, Venue):
        raise HTTPException(404)
    return venue


async def _visit(request: Request) -> Visit:
    venue, path, fields = _venue(request), request.scope["path"], request.query_params.multi_items()
    body, uploads = b"", []
    if request.method == "POST":
        # An upload's parts are marked off at random, so its body does not tell a retry from a new request.
        is_upload = request.headers.get("content-type", "").startswith("multipart/")
        fields, body = [], b"" if is_upload else await request.body()
        if not path.startswith("/api/"):
            async with request.form(max_files=50) as form:
                for key, value in form.multi_items():
                    if isinstance(value, str):
                        fields.append((key, value))
                    elif value.filename:
                        uploads.append((value.filename, await value.read()))
    name = unquote(request.cookies.get("laden-seat" if request.state.is_players else "laden-name", ""))
    seen = request.headers.get("if-match", "")
    visit = Visit(
        venue, path, fields, master=_is_master(request), name=name, body=body, uploads=uploads, seen=seen
    )
    visit.origin = f"http://{request.headers.get('host')}"
    return visit


def _is_master(request: Request) -> bool:
    return bool(request.state.role == MASTER)


def _response(reply: Reply) -> Response:
    return Response(reply.body, reply.status, reply.headers, reply.kind)
