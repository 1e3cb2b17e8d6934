"""Kill each part of a site under load, and check that nothing is lost and that it recovers unaided.

    python -m benchmarks.faults [--listings 20000] [FAULT ...]

Prints one line of JSON for each fault, and exits 1 if any of them broke a promise.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.sites import Site, contents, eventually, have_ended, kill, programs_under
from benchmarks.traffic import QUEUE_A_RUN, Traffic, fill, recommend

TRAINING_SECONDS = 1200


@dataclass
class Rig:
    site: Site
    up: subprocess.Popen[bytes]
    traffic: Traffic

    def kill(self, word: str) -> None:
        victims = kill(self.up, word)
        eventually(lambda: have_ended(victims) and programs_under(self.up, word))

    def run_field(self, run: str, field: str) -> object:
        return self.site.sql(f"SELECT {field} FROM recommender_trainingrun WHERE id = %s", run)[0][0]

    def wait_until_served(self, run: str) -> None:
        eventually(lambda: self.run_field(run, "finished_at"), TRAINING_SECONDS)
        assert self.run_field(run, "state") == "done", self.run_field(run, "message")
        ((version,),) = self.site.sql("SELECT id FROM recommender_modelversion WHERE live AND run_id = %s", run)
        eventually(lambda: self.traffic.models[f"blend-{version}"])


def web(rig: Rig) -> None:
    rig.kill("granian")


def valkey(rig: Rig) -> None:
    """It is held down for a while: its keeper would have it back within a blink."""
    (keeper,) = [each for each in programs_under(rig.up, "embedded.keeper") if each.cmdline()[-1] == "valkey"]
    keeper.suspend()
    try:
        kill(rig.up, "valkey-server")
        rig.traffic.wait_until_flowing()
    finally:
        keeper.resume()
    eventually(lambda: programs_under(rig.up, "valkey-server"))


def postgres(rig: Rig) -> None:
    rig.kill("bin/postgres")


def worker(rig: Rig) -> None:
    """In mid-training. The run must start again by itself, and its model go live."""
    run = rig.site.python(QUEUE_A_RUN)
    eventually(lambda: rig.run_field(run, "progress > 0"))
    rig.kill("--queues=training")
    rig.wait_until_served(run)
    assert rig.run_field(run, "attempts") == 2


def model_switch(rig: Rig) -> None:
    rig.wait_until_served(rig.site.python(QUEUE_A_RUN))


# With whether requests may fail meanwhile.
FAULTS = {
    "web": (web, True),
    "valkey": (valkey, False),
    "postgres": (postgres, True),
    "worker": (worker, False),
    "model-switch": (model_switch, False),
}


def inflict(rig: Rig, name: str) -> dict[str, object]:
    fault, may_fail = FAULTS[name]
    traffic = rig.traffic
    traffic.wait_until_flowing()
    started, before = time.monotonic(), sum(map(len, traffic.acknowledged.values()))
    fault(rig)
    traffic.wait_until_flowing()
    failures = [at for at in traffic.failures if at > started]
    lost = traffic.lost()
    return {
        "fault": name,
        "passed": not (lost or traffic.bad_lists or (failures and not may_fail)),
        "acknowledged": sum(map(len, traffic.acknowledged.values())) - before,
        "lost": lost,
        "bad_lists": len(traffic.bad_lists),
        "failed": len(failures),
        "failing_seconds": round(failures[-1] - failures[0], 1) if failures else 0,
        "seconds": round(time.monotonic() - started, 1),
    }


def restored_copy(site: Site, key: str, listings: int) -> dict[str, object]:
    """Back up the running site, restore into an empty one, and compare rows and recommendations."""
    copy, file = Site(site.home.with_name("copy")), site.home.with_name("site.backup")
    rows = contents(site)
    site.run("backup", file)
    copy.run("restore", file)
    with copy.running("web"):
        same_rows = contents(copy) == rows
        histories = [[{"item": str(item)}] for item in range(0, listings, listings // 100)]
        ours, theirs = (
            [[result["id"] for result in recommend(each, key, history=h).json()["results"]] for h in histories]
            for each in (site, copy)
        )
    same = sum(one == other for one, other in zip(ours, theirs, strict=True))
    return {
        "fault": "restore",
        "passed": same_rows and ours == theirs,
        "same_rows": same_rows,
        "same_lists": f"{same}/{len(ours)}",
    }


@contextmanager
def site_under_load(folder: Path, listings: int, clickers: int) -> Iterator[Rig]:
    site = Site(folder / "site", HEREABOUTS_PROXIES="1")
    with site.running() as up:
        key = fill(site, listings)
        site.run("train", "listings")
        with Traffic(site, key, listings, clickers) as traffic:
            yield Rig(site, up, traffic)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("faults", nargs="*", default=list(FAULTS), help=f"any of {', '.join(FAULTS)}; default: all")
    parser.add_argument("--listings", type=int, default=20_000)
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder, site_under_load(Path(folder), options.listings, clickers=4) as rig:
        for name in options.faults:
            results.append(inflict(rig, name))
            print(json.dumps(results[-1]), flush=True)
        rig.traffic.stop()
        results.append(restored_copy(rig.site, rig.traffic.key, options.listings))
        print(json.dumps(results[-1]))
    sys.exit(not all(result["passed"] for result in results))


if __name__ == "__main__":
    main()
