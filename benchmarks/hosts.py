"""Two web servers and two workers, each with a data folder of its own, act as one site.

    PATH=/where/postgres/and/redis/are:$PATH python -m benchmarks.hosts

It starts a PostgreSQL (with pgvector) and a Redis from PATH, on loopback, and runs the commands of docker/compose.yaml.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import requests

from benchmarks.sites import Site, contents, eventually, free_port, programs_under
from benchmarks.traffic import ENQUIRY_TOKEN, QUEUE_A_RUN, fill, recommend
from hereabouts.embedded.servers import unprivileged
from hereabouts.processes import Child, stop_all


@contextmanager
def outside_servers(folder: Path) -> Iterator[dict[str, str]]:
    """Yields the settings that reach them. The site's database user has a password, and is no superuser."""
    data, postgres_port, redis_port = folder / "postgres", free_port(), free_port()
    data.mkdir(mode=0o700)
    initdb = ["initdb", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8", "--auth-host=scram-sha-256"]
    subprocess.run([*unprivileged(data), *initdb, data], check=True, capture_output=True)
    servers = [
        Child("postgres", [*unprivileged(data), "postgres", "-D", data, "-p", str(postgres_port), "-k", data]),
        Child("redis", ["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--dir", folder]),
    ]
    try:
        for server in servers:
            server.start(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        address = f"host={data} port={postgres_port} user=postgres"
        with eventually(lambda: psycopg.connect(address, dbname="template1", autocommit=True)) as database:
            database.execute("CREATE EXTENSION vector; CREATE USER site PASSWORD 'p@ss/word'")
            database.execute("CREATE DATABASE site OWNER site")
            print("PostgreSQL", database.info.parameter_status("server_version"))
        yield {
            "DATABASE_URL": f"postgres://site:p%40ss%2Fword@127.0.0.1:{postgres_port}/site",
            "REDIS_URL": f"redis://127.0.0.1:{redis_port}/0",
        }
    finally:
        stop_all(servers, patience=30)


def check(claim: str, holds: object) -> None:
    print("ok    " if holds else "FAILED", claim, flush=True)
    if not holds:
        raise SystemExit(1)


def listed(site: Site, key: str, **body: object) -> tuple[str, list[str]]:
    answer = recommend(site, key, **body).json()
    return answer["model"], [result["id"] for result in answer["results"]]


def show(folder: Path, settings: dict[str, str], listings: int) -> None:
    names = ["operator", "web-1", "web-2", "worker-1", "worker-2", "scheduler"]
    operator, web_1, web_2, worker_1, worker_2, scheduler = (Site(folder / name, **settings) for name in names)
    operator.run("migrate")
    key = fill(operator, listings)
    with ExitStack() as hosts:
        for site in web_1, web_2:
            hosts.enter_context(site.running("web"))
        workers = [hosts.enter_context(site.running("worker")) for site in (worker_1, worker_2)]
        hosts.enter_context(scheduler.running("scheduler"))

        run = operator.python(QUEUE_A_RUN)
        first = eventually(lambda: next((worker for worker in workers if programs_under(worker, "--run=")), None))
        eventually(lambda: operator.sql("SELECT 1 FROM recommender_trainingrun WHERE progress > 0"))
        first.kill()
        finished = "SELECT state, attempts FROM recommender_trainingrun WHERE id = %s AND finished_at IS NOT NULL"
        outcome = eventually(lambda: operator.sql(finished, run), seconds=1200)
        check("a run whose host is killed is finished by the other worker", outcome == [("done", 2)])

        history = [{"item": "3"}, {"item": "5"}]
        check(
            "both web servers serve that model", not any(recommend(w, key).json()["fallback"] for w in (web_1, web_2))
        )
        check("both give the same list", listed(web_1, key, history=history) == listed(web_2, key, history=history))
        before = listed(web_2, key, visitor="anna")
        recommend(web_1, key, visitor="anna", events=history)
        check("a click at one changes the next list at the other", listed(web_2, key, visitor="anna") != before)
        form = {"about": web_1.python(ENQUIRY_TOKEN), "name": "Anna", "email": "anna@example.org", "message": "Hello"}
        reply = requests.post(f"{web_2.url}/enquiries/", form, headers={"HX-Request": "true"}, timeout=60)
        check("a form signed at one is accepted by the other", "Thank you" in reply.text)

    stored = sum(file.stat().st_size for name in names for file in (folder / name).rglob("*") if file.is_file())
    check(f"the six data folders hold no site data ({stored // 1024} KiB in all)", stored < 2**20)
    operator.run("backup", folder / "site.backup")
    rows = contents(operator)
    operator.run("restore", folder / "site.backup", "--replace")
    check("a backup restores to the same rows", contents(operator) == rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--listings", type=int, default=2000)
    with tempfile.TemporaryDirectory() as folder, outside_servers(Path(folder)) as settings:
        show(Path(folder), settings, parser.parse_args().listings)


if __name__ == "__main__":
    main()
