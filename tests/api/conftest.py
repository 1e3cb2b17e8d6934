import orjson
import pytest

from foundation.models import ApiKey, Partner


class Caller:
    """A partner's program: `agency.get("listings/", city="Lyon")` returns the JSON of a reply with that status."""

    def __init__(self, client, name, **key):
        self.client = client
        self.partner = Partner.objects.get_or_create(name=name)[0]
        self.key = ApiKey(partner=self.partner, **{"requests_per_minute": None} | key)
        self.headers = {"Authorization": f"Bearer {self.key.generate_secret()}"}
        self.key.save()

    def send(self, method, path, body=None, content_type="application/json", **extra):
        data = body if isinstance(body, bytes) else b"" if body is None else orjson.dumps(body)
        path = path if "/api/v1/" in path else f"/api/v1/{path}"
        return self.client.generic(method, path, data, content_type, headers=self.headers, **extra)

    def call(self, method, path, body, status, **extra):
        reply = self.send(method, path, body, **extra)
        assert reply.status_code == status, reply.content
        return reply.json() if reply.content else None

    def get(self, path, status=200, **parameters):
        return self.call("GET", path, None, status, query_params=parameters)

    def post(self, path, body, status=200):
        return self.call("POST", path, body, status)

    def put(self, path, body, status=201):
        return self.call("PUT", path, body, status)

    def patch(self, path, body, status=200):
        return self.call("PATCH", path, body, status)

    def delete(self, path, status=204):
        return self.call("DELETE", path, None, status)

    def ids(self, path, **parameters):
        return [record["id"] for record in self.get(path, **parameters)["results"]]

    def outcomes(self, path, rows):
        return [result["outcome"] for result in self.post(path, rows)["results"]]


@pytest.fixture
def caller(client, db):
    return lambda name="agency", **key: Caller(client, name, **key)


@pytest.fixture
def agency(caller):
    return caller("agency")


@pytest.fixture
def rival(caller):
    return caller("rival")
