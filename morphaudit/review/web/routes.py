"""The routes under /api: each view's data, the downloads, and the reviewer's decisions."""

from collections.abc import AsyncIterator
from io import BytesIO
from typing import Annotated, Any
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from morphaudit.review import decide, upstream
from morphaudit.review.filters import Filters
from morphaudit.review.reviewed_folder import ReviewedFolder
from morphaudit.review.views.agreement import agreement_view
from morphaudit.review.views.history import history_view
from morphaudit.review.views.lemma import lemma_view
from morphaudit.review.views.overview import overview
from morphaudit.review.views.pattern import RowOrder, pattern_view
from morphaudit.review.views.queue import queue_view
from morphaudit.review.views.share import share_view
from morphaudit.review.views.stale import stale_view
from morphaudit.review.web.responses import as_download, as_json
from morphaudit.review.workbooks.export import export_queue
from morphaudit.review.workbooks.import_decisions import import_decisions

_MAX_WORKBOOK_BYTES = 100 << 20

router = APIRouter(prefix="/api")


class QueueQuery(Filters, extra="ignore"):
    page: int = 1


class PatternQuery(QueueQuery):
    dataset: str
    pattern: str
    order: RowOrder = "sample"
    sample: int = 0


async def _current_folder(request: Request) -> AsyncIterator[ReviewedFolder]:
    """The folder as it now is on disk, for one request at a time."""
    state = request.app.state
    await request.body()  # first, so that a slow upload keeps no other request waiting
    async with state.lock:
        await run_in_threadpool(state.folder.refresh)
        yield state.folder


Folder = Annotated[ReviewedFolder, Depends(_current_folder, scope="function")]


def _with_overview(folder: ReviewedFolder, view: dict[str, Any]) -> Response:
    return as_json(view | {"overview": overview(folder)})


@router.get("/queue")
def get_queue(folder: Folder, query: Annotated[QueueQuery, Query()]) -> Response:
    return _with_overview(folder, queue_view(folder, query, query.page))


@router.get("/pattern")
def get_pattern(folder: Folder, query: Annotated[PatternQuery, Query()]) -> Response:
    view = pattern_view(
        folder, query, query.dataset, query.pattern, query.order, query.page, query.sample
    )
    return _with_overview(folder, view)


@router.get("/lemma")
def get_lemma(folder: Folder, dataset: str, lemma: str = "", page: int = 1) -> Response:
    return _with_overview(folder, lemma_view(folder, dataset, lemma, page))


@router.get("/history")
def get_history(folder: Folder, page: int = 1) -> Response:
    return _with_overview(folder, history_view(folder, page))


@router.get("/stale")
def get_stale(folder: Folder, page: int = 1) -> Response:
    return _with_overview(folder, stale_view(folder, page))


@router.get("/agreement")
def get_agreement(folder: Folder) -> Response:
    return _with_overview(folder, agreement_view(folder))


@router.get("/share")
def get_share(folder: Folder, query: Annotated[QueueQuery, Query()]) -> Response:
    return _with_overview(folder, share_view(folder, query, query.page))


@router.get("/queue.xlsx")
def get_workbook(folder: Folder, query: Annotated[QueueQuery, Query()]) -> Response:
    export_queue(folder, query, stream := BytesIO())
    return as_download("queue.xlsx", stream.getvalue())


@router.get("/upstream.zip")
def get_upstream_files(folder: Folder) -> Response:
    with ZipFile(stream := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in upstream.upstream_files(folder):
            archive.writestr(name, content)
    return as_download("upstream.zip", stream.getvalue())


@router.get("/patch")
def get_patch(folder: Folder, dataset: str, pattern: str) -> Response:
    accepted = upstream.AcceptedFindings(folder.dataset(dataset))
    patch = accepted.patch(accepted.of_pattern(pattern))
    return as_download(f"{upstream.file_stem(pattern)}.patch", patch)


@router.get("/issue")
def get_issue(folder: Folder, dataset: str, pattern: str) -> Response:
    accepted = upstream.AcceptedFindings(folder.dataset(dataset))
    text = accepted.issue(accepted.of_pattern(pattern))
    return as_download(f"{upstream.file_stem(pattern)}.md", text.encode())


@router.get("/pages")
def get_wiktionary_pages(folder: Folder) -> Response:
    text = upstream.wiktionary_pages(upstream.accepted_in(folder))
    return as_download(upstream.PAGES_FILE, text.encode())


@router.post("/decide")
def post_decision(folder: Folder, body: decide.DecisionRequest) -> Response:
    return as_json(decide.decide(folder, body))


@router.post("/correct")
def post_correction(folder: Folder, body: decide.CorrectionRequest) -> Response:
    return as_json(decide.correct(folder, body))


@router.post("/undo")
def post_undo(folder: Folder, body: decide.UndoRequest) -> Response:
    return as_json(decide.undo(folder, body))


@router.post("/import", max_body_size=_MAX_WORKBOOK_BYTES)
async def post_workbook(folder: Folder, request: Request, reviewer: str = "") -> Response:
    stream = BytesIO(await request.body())
    return as_json(await run_in_threadpool(import_decisions, folder, stream, reviewer))
