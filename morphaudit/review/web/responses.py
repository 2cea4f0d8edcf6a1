"""What the server answers with: JSON, a file to download, or an error in one sentence."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import orjson
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from morphaudit.errors import InputError
from morphaudit.review.decide import OutdatedPageError


def as_json(content: object, status: int = 200) -> Response:
    """A route that returned a plain dict would have FastAPI walk through it in Python first."""
    return Response(orjson.dumps(content), status, media_type="application/json")


def as_download(name: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


def _error(status: int, sentence: str) -> Response:
    return as_json({"error": sentence.encode(errors="replace").decode()}, status)


def _invalid_request(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    part, *names = first["loc"]  # the part is the body or the query
    field = ".".join(name for name in names if isinstance(name, str))
    return _error(400, f"{field or part}: {first['msg']}")


ERROR_HANDLERS: dict[Any, Callable[[Request, Any], Any]] = {
    RequestValidationError: _invalid_request,
    InputError: lambda _, error: _error(400, str(error)),
    OutdatedPageError: lambda _, error: _error(409, str(error)),
    OSError: lambda _, error: _error(500, f"a file can't be read or written: {error.strerror}"),
    HTTPException: lambda _, error: _error(error.status_code, error.detail),
}


def with_size_error(app: ASGIApp) -> ASGIApp:
    """Words the refusal of a large body, which Starlette sends past the error handlers."""

    async def worded(scope: Scope, receive: Receive, send: Send) -> None:
        limit = None

        async def send_unless_refused(message: Message) -> None:
            nonlocal limit
            if message.get("status") == 413:
                limit = scope[MAX_BODY_SIZE_SCOPE_KEY]
            if limit is None:
                await send(message)

        await app(scope, receive, send_unless_refused)
        if limit is not None:
            await _error(413, f"the request is larger than {limit >> 20} MiB")(scope, receive, send)

    return worded
