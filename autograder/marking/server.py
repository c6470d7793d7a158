"""`autograder mark`: serves the page on loopback until it is stopped."""

import logging
import os
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import waitress
from flask import Flask, Response

from autograder.errors import Refusal
from autograder.gradebook.book import Gradebook
from autograder.marking.api import Desk, api
from autograder.marking.guard import guard
from autograder.marking.pile import ensure_secret
from autograder.marking.refresh import Refresher
from autograder.marking.views import html

USUAL_PORT = 8642
_MAX_REQUEST = 1 << 20


def create_app(desk: Desk) -> Flask:
    with Gradebook(desk.folder) as book:
        if not book.assignment.written:
            raise Refusal(
                f"{book.assignment.name} has no written questions: nothing needs marking."
            )
        ensure_secret(book)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST
    app.extensions["desk"] = desk
    app.add_url_rule("/", "shell", lambda: html("shell.html"))
    app.add_url_rule(
        "/page.css", "shared_style", lambda: Response(html("page.css"), mimetype="text/css")
    )
    app.register_blueprint(api)
    guard(app, desk.token)
    return app


def serve(folder: Path, port: int | None, browser: bool) -> None:
    desk = Desk(folder, secrets.token_urlsafe(24), Refresher(folder))
    app, listener = create_app(desk), _listen(port)
    server = waitress.create_server(app, sockets=[listener], max_request_body_size=2 * _MAX_REQUEST)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A page of pictures queues up.
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/#token={desk.token}"
    desk.refresher.changed()  # The last run may have been killed before it wrote the files.
    try:
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:  # nohup
                signal.signal(stop, signal.default_int_handler)
        print(f"Mark at {address}\nEach change is saved at once. Ctrl-C stops.", flush=True)
        with _opened(address, folder, browser):
            server.run()
    except KeyboardInterrupt:
        pass
    finally:
        server.close()
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # A closing terminal sends it twice.
        desk.refresher.close()
    print(f"\ngrades.csv, report.html and the feedback in {folder} are up to date.")


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is not None:
            raise Refusal(f"Port {port} cannot be used: {error}. Choose another.") from error
        return _listen(0)


@contextmanager
def _opened(address: str, folder: Path, wanted: bool) -> Iterator[None]:
    """Start a browser by way of a private file, since all users can read a command line."""
    desktop = sys.platform == "darwin" or os.environ.keys() & {
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "BROWSER",
    }
    if not (wanted and desktop):
        yield
        return
    with tempfile.NamedTemporaryFile("w", dir=folder, prefix="marking-", suffix=".html") as file:
        print(f'<meta http-equiv="refresh" content="0; url={address}">', file=file, flush=True)
        link = Path(file.name).resolve().as_uri()
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        yield
