import gzip
import ssl
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from django.db.models import F
from django.utils import timezone

from foundation.imports import fetching, runs
from foundation.imports.reports import Stopped
from foundation.models import FilePart, ImportRun, Source
from listings.models import Listing


@pytest.fixture
def trusted(settings, feed_server):
    settings.FEED_HOSTS = ["127.0.0.1"]
    return feed_server


def fetched(url):
    return b"".join(fetching.download(url))


def test_a_private_address_is_refused_before_any_request(feed_server):
    with pytest.raises(Stopped, match="private address"):
        fetched(feed_server.url)
    assert feed_server.requests == []


def test_each_redirect_is_checked(trusted):
    trusted.replies["/"] = 302, {"Location": f"http://localhost:{trusted.server_port}/inner"}, b""
    with pytest.raises(Stopped, match="localhost is a private address"):
        fetched(trusted.url)
    assert len(trusted.requests) == 1


@pytest.mark.parametrize("address", ["127.0.0.1", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"])
def test_no_spelling_of_loopback_is_public(address):
    assert not fetching.is_public(address)


def test_https_checks_the_certificate_against_the_hosts_name(settings, feed_server, tmp_path, monkeypatch):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now, day = timezone.now(), timedelta(days=1)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    names = x509.SubjectAlternativeName([x509.DNSName("localhost")])
    certificate = draft.add_extension(names, critical=False).sign(key, hashes.SHA256())
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (pem := tmp_path / "server.pem").write_bytes(certificate.public_bytes(Encoding.PEM) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    feed_server.socket = context.wrap_socket(feed_server.socket, server_side=True)
    feed_server.replies["/"] = 200, {"Content-Length": "5"}, b"id\na\n"
    settings.FEED_HOSTS = ["localhost", "127.0.0.1"]

    with pytest.raises(Stopped, match="SSLError"):
        fetched(f"https://localhost:{feed_server.server_port}")
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    assert fetched(f"https://localhost:{feed_server.server_port}") == b"id\na\n"
    with pytest.raises(Stopped, match="SSLError"):
        fetched(f"https://127.0.0.1:{feed_server.server_port}")


def test_a_login_in_the_address_is_sent_and_never_shown(trusted):
    trusted.replies["/"] = 401, {}, b""
    with pytest.raises(Stopped, match="status 401") as stop:
        fetched(trusted.url.replace("//", "//agency:secret@"))
    assert trusted.requests[0]["Authorization"] == "Basic YWdlbmN5OnNlY3JldA=="
    assert "secret" not in str(stop.value)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, {"Content-Length": "5000"}, b""), "larger than"),
        ((200, {}, b"x" * 5000), "larger than"),
        ((200, {"Content-Length": "500"}, b"id\na\n"), "could not be fetched"),
        ((302, {"Location": "/"}, b""), "redirects more than"),
    ],
)
def test_an_oversized_cut_or_endless_reply_is_refused(trusted, monkeypatch, reply, cause):
    monkeypatch.setattr(fetching, "MAX_BYTES", 1000)
    trusted.replies["/"] = reply
    with pytest.raises(Stopped, match=cause):
        fetched(trusted.url)


def test_a_feed_is_fetched_when_due_and_held_when_it_shrinks(db, trusted):
    def serve_and_tick(count):
        rows = "Nr,price\n" + "".join(f"{number},100\n" for number in range(count))
        trusted.replies["/"] = 200, {"Content-Encoding": "gzip"}, gzip.compress(rows.encode())
        runs.fetch_due_feeds()
        runs.fetch_due_feeds()
        for run in ImportRun.objects.all():
            runs.run_import(run.pk)

    options = {"columns": {"Nr": "id"}}
    Source.objects.create(catalog="listings", name="a", url=trusted.url, every_hours=6, complete=True, options=options)
    serve_and_tick(20)
    serve_and_tick(2)
    assert len(trusted.requests) == 1
    assert not FilePart.objects.exists()

    ImportRun.objects.update(created_at=F("created_at") - timedelta(hours=7))
    serve_and_tick(2)
    assert ImportRun.objects.first().held
    assert Listing.objects.live().filter(key__startswith="a:").count() == 20
