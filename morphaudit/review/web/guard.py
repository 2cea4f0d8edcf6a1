"""Keeps other sites out: a page in the reviewer's browser can reach loopback too."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _is_ours(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    # A link from elsewhere may open a page, which does nothing by being opened.
    is_link = headers.get("sec-fetch-dest") == "document" and not scope["path"].startswith("/api/")
    return (
        host.partition(":")[0].lower() in _LOOPBACK
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and (headers.get("sec-fetch-site", "none") in ("none", "same-origin") or is_link)
    )


def guarded(app: ASGIApp) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = PlainTextResponse("morphaudit review answers only its own pages", 403)
        await (app if _is_ours(scope) else refusal)(scope, receive, send_with_headers)

    return guard
