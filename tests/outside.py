"""Local stand-ins for the services that the site calls. tests/conftest.py offers them as fixtures."""

import base64
import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import http_ece
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        self.send_response(self.server.status)
        for name, value in {"Content-Length": len(self.server.body), **self.server.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(self.server.body)

    do_GET = do_POST = answer

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def local_server():
    """Keeps each request in `requests`, and answers with its `status`, `headers` and `body`."""
    with serving(Handler) as server:
        server.status, server.headers, server.body = 200, {}, b""
        yield server


@pytest.fixture
def push_service(local_server, settings, monkeypatch):
    """A push service with one browser's `subscription`. `messages()` decrypts what it was sent."""

    def encode(value):
        return base64.urlsafe_b64encode(value).rstrip(b"=").decode()

    def messages():
        bodies = [request.body for request in local_server.requests]
        return [json.loads(http_ece.decrypt(body, private_key=key, auth_secret=secret)) for body in bodies]

    key, secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
    point = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    settings.PUSH_SERVICE = local_server.url
    monkeypatch.setenv("HEREABOUTS_PUSH_SERVICE", local_server.url)
    local_server.status, local_server.messages = 201, messages
    local_server.subscription = {
        "endpoint": f"{local_server.url}/send/one",
        "keys": {"p256dh": encode(point), "auth": encode(secret)},
    }
    return local_server
