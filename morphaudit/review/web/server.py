"""Serves the app on loopback until Ctrl-C."""

import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from morphaudit.errors import InputError
from morphaudit.review.reviewed_folder import ReviewedFolder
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


def web_server(folder: ReviewedFolder) -> uvicorn.Server:
    for reviewed in folder.datasets.values():
        reviewed.prepare_views()
    return uvicorn.Server(
        uvicorn.Config(
            create_app(folder), log_level="warning", lifespan="off", ws="none", proxy_headers=False
        )
    )


def serve(
    folder: ReviewedFolder, port: int | None, open_browser: bool, announce: Callable[[str], None]
) -> None:
    """Gives `announce` the app's address once it is ready."""
    with listen(port) as listener:
        server = web_server(folder)
        url = f"http://{_HOST}:{listener.getsockname()[1]}/"
        announce(url)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])
