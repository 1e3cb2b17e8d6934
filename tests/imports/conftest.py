from http.server import BaseHTTPRequestHandler

import pytest

from foundation.imports.options import Options
from foundation.imports.pipeline import import_file
from foundation.imports.reports import Report
from listings.imports import LISTINGS
from tests.outside import serving


@pytest.fixture
def write(tmp_path):
    def write(content):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(db, write):
    """Import text or bytes, and return the report. Keywords are those of `Options` and of `import_file`."""

    def load(content, target=LISTINGS, **keywords):
        options = Options(**{name: keywords.pop(name) for name in Options.__annotations__ if name in keywords})
        report = Report()
        import_file(target, write(content), report, options, **keywords)
        return report

    return load


@pytest.fixture
def feed_server():
    """Serves `server.replies`, a dict of path to (status, headers, body), and notes each request's headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.headers)
            status, headers, body = server.replies[self.path]
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with serving(Handler) as server:
        server.replies = {}
        yield server
