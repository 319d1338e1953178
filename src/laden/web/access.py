"""Who gets in: the checks on token, Host and Origin, each link's allowance, and the fencing headers."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from laden.views.html import environment
from laden.web.links import MASTER, Tokens

_COOKIE_DAYS = 400  # the most that browsers allow
AT_ONCE = {"pages": 64, "plans": 4}
"""How many of each one link may have going."""


class Door:
    """ASGI middleware. It reads no body, and a request that passes has its `role` and `token` in its state.

    `url` is where a reverse proxy serves the page, if one does.
    """

    def __init__(self, app: ASGIApp, tokens: Tokens, url: str = "") -> None:
        self.app, self.tokens, self.url = app, tokens, url
        self._going = Counter[tuple[str, str]]()
        # The printable sheet is one file, with its style inside.
        sheet = b64encode(sha256(environment().get_template("sheet.css").render().encode()).digest()).decode()
        self.headers = {
            "content-security-policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
            f"style-src 'self' 'sha256-{sheet}'; img-src 'self'; font-src 'self'; "
            "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "x-content-type-options": "nosniff",
            "referrer-policy": "same-origin",
            "cross-origin-resource-policy": "same-origin",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, (address, port), path = Request(scope), scope["server"], scope["path"]
        # Browsers keep one jar for all of a host's ports, so two tables on one machine need two names.
        cookie = f"laden-{port}"
        request.state.token = token = self._token(request, request.cookies.get(cookie, ""))
        request.state.role = role = self.tokens.role(token)
        is_public = path.startswith("/static/")

        async def fenced(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update({**self.headers, "cache-control": "no-cache" if is_public else "no-store"})
                if (role and path == "/") or (role == MASTER and path == "/do/new-links"):
                    flags = f"Max-Age={_COOKIE_DAYS * 86400}; Path=/; HttpOnly; SameSite=Lax"
                    kept = token if path == "/" else self.tokens.master
                    secure = "; Secure" if self.url else ""
                    headers.append("set-cookie", f"{cookie}={kept}; {flags}{secure}")
            await send(message)

        kind = "pages" if path == "/events" else "plans" if path.startswith(("/ask/", "/api/plan")) else ""
        if refusal := self._refusal(request, address, bool(role) or is_public, kind):
            return await refusal(scope, receive, fenced)
        self._going[role, kind] += 1
        try:
            return await self.app(scope, receive, fenced)
        finally:
            self._going[role, kind] -= 1

    def _token(self, request: Request, kept: str) -> str:
        """A game master who opens the players' link, or an old one, stays who they are."""
        linked = request.query_params.get("token", "") if request.scope["path"] == "/" else ""
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if self.tokens.role(linked) and self.tokens.role(kept) != MASTER:
            return linked
        return bearer if scheme.lower() == "bearer" else kept

    def _refusal(self, request: Request, address: str, is_admitted: bool, kind: str) -> Response | None:
        """The Host must be the very address that was dialled, so no other site's name can be pointed here."""
        host, public = request.headers.get("host", "").lower(), self.url.removeprefix("https://")
        is_own = host.rsplit(":", 1)[0] in (address, "localhost")
        if not (is_own or (public and host in (public, public.rsplit(":", 1)[0]))):
            return PlainTextResponse("Use the address in the link that laden serve printed.", 403)
        origins = filter(None, (self.url, f"http://{host}" if is_own else ""))
        if "origin" in request.headers and request.headers["origin"] not in origins:
            return PlainTextResponse("Other sites may not use this page.", 403)
        if not is_admitted:
            text = "This table needs its link. If yours no longer works, ask the game master for the new one."
            return PlainTextResponse(text, 401, {"www-authenticate": "Bearer"})
        if kind and self._going[request.state.role, kind] >= AT_ONCE[kind]:
            text = f"This link has {AT_ONCE[kind]} {kind} going already. Try again in a moment."
            return PlainTextResponse(text, 429, {"retry-after": "3"})
        return None
