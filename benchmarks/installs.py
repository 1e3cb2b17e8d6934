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
from benchmarks.traffic import LIMIT, QUEUE_A_RUN, fill, recommend
from hereabouts.embedded.servers import NOBODY

CHECKOUT = Path(__file__).resolve().parents[1]
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


def use(command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path(folder).chmod(0o777)
        site = Site(Path(folder) / "site", command, HOME=folder)
        with site.running():
            key = fill(site, 2000)
            site.python(QUEUE_A_RUN)
            check("a worker trains on imported clicks", eventually(lambda: not recommend(site, key).json()["fallback"]))
            _, found = listed(site, key, visitor="anna", events=[{"item": "105"}])
            check("a click leads to its neighbourhood", sum(100 <= int(id) < 120 for id in found) >= 0.8 * LIMIT)
            site.run("train", "prices")
            estimate = site.call("POST", "estimates/", key, {"area": 60, "latitude": 48.81, "longitude": 2.3}).json()
            check("a home is estimated at its neighbourhood's rate", abs(estimate["price"] / (60 * 10_500) - 1) < 0.05)
            pages = [site.get(path) for path in ("/", "/homes/3/", "/guide/", "/admin/login/", "/api/docs/")]
            files = {path for page in pages for path in re.findall(r'"(/static/[^"#]+)"', page.text)}
            check("pages and their files load", files and all(reply.ok for reply in [*pages, *map(site.get, files)]))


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
                print(f"Installed from {name}, as {user}", flush=True)
                use([*prefix, str(folder / "venv/bin/hereabouts")])
            run(*pip, "uninstall", "--yes", "hereabouts")


if __name__ == "__main__":
    main()
