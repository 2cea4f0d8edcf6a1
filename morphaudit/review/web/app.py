"""The web app's routes. Each view is one request for JSON, which static/ draws."""

import io
import threading
from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import Any
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from morphaudit.errors import InputError
from morphaudit.review import actions, upstream
from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_dataset import FACETS
from morphaudit.review.reviewed_folder import Desk
from morphaudit.review.views import other_views
from morphaudit.review.views.pattern import pattern_view
from morphaudit.review.views.queue import queue_view
from morphaudit.review.web.guard import guarded
from morphaudit.review.workbooks.export import export_queue
from morphaudit.review.workbooks.import_decisions import MAX_BYTES, import_decisions

Handler = Callable[["Query", bytes], dict[str, Any] | Response]

_MAX_JSON_BYTES = 1 << 20


class Query(BaseModel):
    """What a URL can say."""

    filters: Filters
    dataset: str = ""
    pattern: str = ""
    lemma: str = ""
    order: str = "sample"
    page: int = 1
    sample: int = 0
    reviewer: str = ""

    @classmethod
    def of(cls, given: QueryParams) -> "Query":
        filters = Filters(**{facet: given.getlist(facet) for facet in FACETS}, q=given.get("q", ""))
        return cls.model_validate({**given, "filters": filters})


def _json(content: object, status: int = 200) -> Response:
    return Response(orjson.dumps(content), status, media_type="application/json")


def _download(name: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


def _views(desk: Desk) -> dict[str, Callable[[Query], dict[str, Any]]]:
    return {
        "queue": lambda q: queue_view(desk, q.filters, q.page),
        "pattern": lambda q: pattern_view(
            desk, q.filters, q.dataset, q.pattern, q.order, q.page, q.sample
        ),
        "lemma": lambda q: other_views.lemma_view(desk, q.dataset, q.lemma, q.page),
        "history": lambda q: other_views.history_view(desk, q.page),
        "stale": lambda q: other_views.stale_view(desk, q.page),
        "agreement": lambda q: other_views.agreement_view(desk),
        "share": lambda q: other_views.share_view(desk, q.filters, q.page),
    }


def _downloads(desk: Desk) -> dict[str, Callable[[Query], Response]]:
    def workbook(query: Query) -> Response:
        export_queue(desk, query.filters, stream := io.BytesIO())
        return _download("queue.xlsx", stream.getvalue())

    def everything(_: Query) -> Response:
        with ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in upstream.upstream_files(desk):
                archive.writestr(name, content)
        return _download("upstream.zip", stream.getvalue())

    def patch(query: Query) -> Response:
        accepted = upstream.Accepted(desk.binder(query.dataset))
        name = f"{upstream.file_stem(query.pattern)}.patch"
        return _download(name, accepted.patch(accepted.of(query.pattern)))

    def issue(query: Query) -> Response:
        accepted = upstream.Accepted(desk.binder(query.dataset))
        name = f"{upstream.file_stem(query.pattern)}.md"
        return _download(name, accepted.issue(accepted.of(query.pattern)).encode())

    def pages(_: Query) -> Response:
        text = upstream.wiktionary_pages(upstream.accepted_in(desk))
        return _download(upstream.PAGES_FILE, text.encode())

    return {
        "queue.xlsx": workbook,
        "upstream.zip": everything,
        "patch": patch,
        "issue": issue,
        "pages": pages,
    }


def _actions(desk: Desk) -> dict[str, Handler]:
    return {
        "decide": lambda _, body: actions.decide(desk, actions.Decide.model_validate_json(body)),
        "correct": lambda _, body: actions.correct(desk, actions.Correct.model_validate_json(body)),
        "undo": lambda _, body: actions.undo(desk, actions.Undo.model_validate_json(body)),
        "import": lambda q, body: import_decisions(desk, io.BytesIO(body), q.reviewer),
    }


def _asset(path: str, media_type: str) -> Callable[[Request], Response]:
    content = files("morphaudit").joinpath(path).read_bytes()
    return lambda _: Response(content, media_type=media_type)


def create_app(desk: Desk) -> ASGIApp:
    one_at_a_time = threading.Lock()

    def answer(handler: Handler, request: Request, body: bytes) -> Response:
        try:
            with one_at_a_time:
                desk.refresh()
                result = handler(Query.of(request.query_params), body)
        except ValidationError as error:
            first = error.errors()[0]
            return _json({"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 400)
        except InputError as error:
            status = 409 if isinstance(error, actions.Outdated) else 400
            return _json({"error": str(error).encode(errors="replace").decode()}, status)
        except OSError as error:
            return _json({"error": f"a file can't be read or written: {error.strerror}"}, 500)
        return result if isinstance(result, Response) else _json(result)

    def endpoint(handler: Handler, limit: int = 0) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    return _json({"error": f"the request is larger than {limit >> 20} MiB"}, 413)
            return await run_in_threadpool(answer, handler, request, bytes(body))

        return respond

    def framed(view: Callable[[Query], dict[str, Any]]) -> Handler:
        return lambda query, _: view(query) | {"overview": other_views.overview(desk)}

    def bodiless(download: Callable[[Query], Response]) -> Handler:
        return lambda query, _: download(query)

    page = _asset("review/web/static/index.html", "text/html")
    views, limits = _views(desk), {"import": MAX_BYTES}
    routes = [
        *(Route("/" + name.removeprefix("queue"), page) for name in views),
        *(Route(f"/api/{name}", endpoint(framed(view))) for name, view in views.items()),
        *(Route(f"/api/{name}", endpoint(bodiless(get))) for name, get in _downloads(desk).items()),
        *(
            Route(
                f"/api/{name}", endpoint(act, limits.get(name, _MAX_JSON_BYTES)), methods=["POST"]
            )
            for name, act in _actions(desk).items()
        ),
        Route("/static/base.css", _asset("reports/page/base.css", "text/css")),
        Mount("/static", StaticFiles(packages=[("morphaudit.review.web", "static")])),
    ]
    return guarded(Starlette(routes=routes))
