"""Load a default site with requests that each store a click and return 20 listings. It needs wrk.

python -m benchmarks.throughput [--listings 100000] [--connections 1 8 64]
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from benchmarks.sites import Site
from benchmarks.traffic import fill, recommend

SECONDS = 15
SCRIPT = """
local headers = {{["Authorization"] = "Bearer {key}", ["Content-Type"] = "application/json"}}
local click = '{{"catalog": "listings", "limit": 20, "visitor": "%d", "events": [{{"item": "%d"}}]}}'

request = function()
  return wrk.format("POST", nil, headers, click:format(math.random({listings}), math.random({listings}) - 1))
end

done = function(run, times)
  local failed = 0
  for _, count in pairs(run.errors) do failed = failed + count end
  local row = "%.0f | %.1f | %.1f | %d |"
  print(row:format(1e6 * run.requests / run.duration, times:percentile(50) / 1000, times:percentile(99) / 1000, failed))
end
"""


def load(site: Site, script: Path, connections: int) -> str:
    options = ["--threads=1", f"--connections={connections}", f"--duration={SECONDS}", f"--script={script}"]
    report = subprocess.check_output(["wrk", *options, f"{site.url}/api/v1/recommendations/"], text=True)
    return f"| {connections} | {report.splitlines()[-1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--listings", type=int, default=100_000)
    parser.add_argument("--connections", type=int, nargs="+", default=[1, 8, 64])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site, script = Site(Path(folder) / "site"), Path(folder) / "clicks.lua"
        key = fill(site, options.listings)
        site.run("train", "listings")
        script.write_text(SCRIPT.format(key=key, listings=options.listings))
        with site.running():
            if recommend(site, key).json()["fallback"]:
                raise SystemExit("The lists are not from the trained model.")
            load(site, script, max(options.connections))  # every process loads the model
            print(
                "| Connections | Requests a second | Median, ms | 99th percentile, ms | Failed |\n|--:|--:|--:|--:|--:|"
            )
            for connections in options.connections:
                print(load(site, script, connections), flush=True)


if __name__ == "__main__":
    main()
