"""Install the last commit outside the checkout, from a wheel and from a git URL, and run a site with each.

    python -m benchmarks.installs [--python /usr/bin/python3]

Run by root, it runs each site as root and again as nobody, who must be able to execute that Python.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from benchmarks.hosts import check, listed
from benchmarks.sites import Site, eventually
from benchmarks.traffic import LIMIT, QUEUE_A_RUN, fill
from hereabouts.embedded.servers import NOBODY

CHECKOUT = Path(__file__).resolve().parents[1]
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


def works(command: list[str]) -> bool:
    """Import, train in a worker, follow a click, estimate a price, and serve pages with their files."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path(folder).chmod(0o777)
        site = Site(Path(folder) / "site", command, HOME=folder)
        with site.running():
            key = fill(site, 200)
            site.python(QUEUE_A_RUN)
            eventually(lambda: listed(site, key)[0].startswith("blend-"))
            _, found = listed(site, key, visitor="anna", events=[{"item": "105"}])
            site.run("train", "prices")
            estimate = site.call("POST", "estimates/", key, {"area": 60, "latitude": 48.81, "longitude": 2.3})
            pages = [site.get(path) for path in ("/", "/homes/3/", "/guide/", "/admin/login/", "/api/docs/")]
            files = {path for page in pages for path in re.findall(r'"(/static/[^"#]+)"', page.text)}
            return (
                sum(100 <= int(id) < 120 for id in found) > LIMIT / 2
                and estimate.json()["low"] < 60 * 9000 * 1.1
                and estimate.json()["high"] > 60 * 9000 / 1.1
                and bool(files)
                and all(reply.ok for reply in [*pages, *map(site.get, files)])
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", default=sys.executable)
    python = parser.parse_args().python
    users = {"root": [], "nobody": AS_NOBODY} if os.geteuid() == 0 else {"this user": []}
    with tempfile.TemporaryDirectory() as scratch:
        folder, pip = Path(scratch), [sys.executable, "-m", "pip", "--quiet"]
        folder.chmod(0o755)
        run("git", "clone", "--quiet", CHECKOUT, folder / "clone")
        run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, folder / "clone")
        run(python, "-m", "venv", "--without-pip", folder / "venv")
        pip += ["--python", str(folder / "venv/bin/python")]
        for name, source in [("a wheel", next(folder.glob("*.whl"))), ("a git URL", f"git+{CHECKOUT.as_uri()}")]:
            run(*pip, "install", "--constraint", CHECKOUT / "requirements.lock", source)
            for user, prefix in users.items():
                check(
                    f"installed from {name}, it runs as {user}", works([*prefix, str(folder / "venv/bin/hereabouts")])
                )
            run(*pip, "uninstall", "--yes", "hereabouts")


if __name__ == "__main__":
    main()
