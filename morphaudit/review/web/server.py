"""Serves the app on loopback until Ctrl-C."""

import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from morphaudit.errors import InputError
from morphaudit.review.reviewed_folder import Desk
from morphaudit.review.web.app import create_app

USUAL_PORT = 8642
_HOST = "127.0.0.1"


def listen(port: int | None) -> socket.socket:
    """Without a port, the usual one, which keeps bookmarks working, or else any that is free."""
    try:
        listener = socket.create_server((_HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise InputError(f"port {port} can't be used ({error.strerror}); try another") from error
    # Connections inherit this; without it a small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def web_server(desk: Desk) -> uvicorn.Server:
    for binder in desk.binders.values():
        binder.prepare_views()
    return uvicorn.Server(
        uvicorn.Config(
            create_app(desk), log_level="warning", lifespan="off", ws="none", proxy_headers=False
        )
    )


def serve(desk: Desk, listener: socket.socket, open_browser: bool) -> None:
    server = web_server(desk)
    url = f"http://{_HOST}:{listener.getsockname()[1]}/"
    print(f"Reviewing as {desk.reviewer} at {url}")
    print(f"Decisions are saved to {desk.journal.path}. Press Ctrl-C to stop.", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run([listener])
