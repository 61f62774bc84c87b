"""The built site on a loopback server, and a headless Chromium that can reach nothing else."""

import os
import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

BUILT = Path(__file__).parents[2] / "_build/html"
SUB_PATH = "/repository/"  # as on GitHub Pages, where a link that starts with "/" is dead
PATIENCE_MS = 60_000  # the other test worker may be running a notebook
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # for what no route can see
]


class Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        self.server.asked.append(self.path)
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = self.path.removeprefix(SUB_PATH[:-1])
        return super().send_head()

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.folder, self.asked = folder, []
        self.origin = f"http://127.0.0.1:{self.server_port}/"
        self.url = self.origin + SUB_PATH[1:]

    def file_at(self, url):
        """The file that this server gives for an address, or None."""
        file = self.folder / unquote(urlsplit(url).path).removeprefix(SUB_PATH)
        file = file / "index.html" if file.is_dir() else file
        return file if url.startswith(self.url) and file.is_file() else None


class Reader:
    """A browser tab on one site. It notes each script error, failed request and outside request."""

    def __init__(self, context, site):
        self.site, self.faults = site, []
        context.set_default_timeout(PATIENCE_MS)
        context.route("**/*", self._on_request)
        context.route_web_socket("**/*", lambda socket: self._note("outside request", socket.url))
        context.on("response", self._on_response)
        context.on("console", self._on_console)
        context.on("weberror", lambda event: self._note("script error", event.error.message))
        self.page = context.new_page()

    def open(self, name):
        self.page.goto(f"{self.site.url}{name}.html")
        return self.page

    def _note(self, kind, detail):
        self.faults.append(f"{kind}: {detail}")

    def _on_request(self, route):
        if route.request.url.startswith((self.site.origin, f"{self.site.folder.as_uri()}/")):
            route.continue_()
        else:
            self._note("outside request", route.request.url)
            route.abort()

    def _on_response(self, response):
        if response.status >= 400:
            self._note(f"status {response.status}", response.url)

    def _on_console(self, message):
        # A failed request is noted already, with its address.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self._note("script error", message.text)


def unavailable(reason):
    if os.environ.get("REQUIRE_BROWSER_TESTS"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def serve():
    with ExitStack() as stack:

        def start(folder):
            site = stack.enter_context(Site(folder))
            threading.Thread(target=site.serve_forever, daemon=True).start()
            stack.callback(site.shutdown)
            return site

        yield start


@pytest.fixture(scope="module")
def site(serve):
    if not (BUILT / "index.html").is_file():
        unavailable("The browser tests need the built site: run `make book` first.")
    return serve(BUILT)


# Not for the whole session: Playwright holds an event loop, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    named = os.environ.get("CHROMIUM")
    program = shutil.which(named or "chromium") or (not named and shutil.which("google-chrome"))
    if named and not program:
        pytest.fail(f"CHROMIUM={named} is not a program.", pytrace=False)
    if not program:
        unavailable("The browser tests need Chromium or Chrome: install one, or set CHROMIUM.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # A reader's scroll bar takes some of the width.
        yield playwright.chromium.launch(
            executable_path=program, args=FLAGS, ignore_default_args=["--hide-scrollbars"]
        )


@pytest.fixture(scope="module")
def new_reader(site, browser):
    """A context manager for a reader, who must have no faults left at its end."""

    @contextmanager
    def start(site=site, width=1280, **options):
        viewport = {"width": width, "height": 800}
        with browser.new_context(viewport=viewport, reduced_motion="reduce", **options) as context:
            reader = Reader(context, site)
            yield reader
            assert not reader.faults, "\n".join(reader.faults)

    return start
