"""The web app: its pages and their files, and the routes that they ask for data."""

import asyncio
from importlib.resources import files

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.web import responses, routes
from morphaudit.review.web.guard import guarded

# One page draws every view. It asks /api/<view> for the data, and /api/queue for the first.
_VIEW_PATHS = ("/", "/pattern", "/lemma", "/history", "/stale", "/agreement", "/share")
_MAX_JSON_BYTES = 1 << 20


def create_app(folder: ReviewedFolder) -> ASGIApp:
    app = FastAPI(
        openapi_url=None,  # and so no /docs or /redoc, which load their scripts from other sites
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=responses.ERROR_HANDLERS,
        max_body_size=_MAX_JSON_BYTES,
    )
    app.state.folder, app.state.lock = folder, asyncio.Lock()
    app.include_router(routes.router)
    _add_file(app, "review/web/static/index.html", "text/html", *_VIEW_PATHS)
    _add_file(app, "reports/page/base.css", "text/css", "/static/base.css")
    app.mount("/static", StaticFiles(packages=[("morphaudit.review.web", "static")]))
    return guarded(responses.with_size_error(app))


def _add_file(app: FastAPI, name: str, media_type: str, *paths: str) -> None:
    content = files("morphaudit").joinpath(name).read_bytes()

    async def respond(_: Request) -> Response:
        return Response(content, media_type=media_type)

    for path in paths:
        app.add_route(path, respond)
