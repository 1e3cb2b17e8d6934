"""Time training and estimates, and score them, on a pack: `python -m benchmarks.prices PACK [--homes 300] [--peer]`.

A pack is a folder with train.csv.gz and test.csv.gz, both in the columns of `import_sales`. Training time is the
whole command's. An estimate's time is one HTTP request's, comparables included. `--peer` also tunes a LightGBM
model on the newest fifth of the training file and scores it on the same homes.
"""

import argparse
import itertools
import json
import tempfile
import time
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import requests

from benchmarks.sites import Site
from listings.valuation.model.accuracy import Accuracy

TIMED = 300
BATCH = 500
COLUMNS = {"property_type", "area", "lot_area", "bedrooms", "bathrooms", "floors", "year_built", "energy_class"}
COLUMNS |= {"latitude", "longitude", "postcode", "neighbourhood", "city", "currency"}


def bodies(homes: pd.DataFrame) -> list[dict[str, Any]]:
    found = []
    for home in json.loads(homes.drop(columns=["id", "price"]).to_json(orient="records")):
        body = {"at": home.pop("sold_at")} | {name: home.pop(name) for name in COLUMNS & set(home)}
        found.append(body | {"attributes": home})
    return found


def measure(known: pd.DataFrame, unseen: pd.DataFrame, folder: Path) -> dict[str, Any]:
    site, http, homes = Site(folder / "site"), requests.Session(), bodies(unseen)
    known.to_csv(folder / "sales.csv", index=False)

    def timed(body: Any) -> tuple[float, Any]:
        started = time.perf_counter()
        reply = http.post(f"{site.url}/api/v1/estimates/", json=body, timeout=120)
        return time.perf_counter() - started, reply.json()

    with site.running():
        http.headers["Authorization"] = f"Bearer {site.api_key()}"
        site.run("import_sales", folder / "sales.csv")
        started = time.perf_counter()
        site.run("train", "prices")
        training = time.perf_counter() - started
        singly = [1000 * timed(home)[0] for home in homes[:TIMED]]
        batches = [timed(homes[start : start + BATCH]) for start in range(0, len(homes), BATCH)]

    replies = [reply for _, batch in batches for reply in batch]
    rows = [
        (price, reply["price"], reply["low"], reply["high"])
        for price, reply in zip(unseen.price, replies, strict=True)
        if "price" in reply
    ]
    return vars(Accuracy.of(*np.transpose(rows))) | {
        "declined": 100 * (1 - len(rows) / len(homes)),
        "training_s": training,
        "first_estimate_ms": singly[0],
        "estimate_median_ms": np.median(singly),
        "estimate_p95_ms": np.quantile(singly, 0.95),
        "batched_ms_per_home": 1000 * sum(seconds for seconds, _ in batches) / len(homes),
    }


def tuned_lightgbm(known: pd.DataFrame, unseen: pd.DataFrame) -> float:
    """Its median error in percent, with the best of twelve settings, each stopped early."""
    both = pd.concat([known.sort_values("sold_at"), unseen], ignore_index=True)
    both["sold_at"] = pd.to_datetime(both.sold_at).map(pd.Timestamp.toordinal)
    inputs, target = both.drop(columns=["id", "price"]), np.log(both.price)
    inputs = inputs.astype(dict.fromkeys(inputs.select_dtypes(exclude="number"), "category"))
    cut, end = int(0.8 * len(known)), len(known)

    def error(booster: lightgbm.Booster, rows: slice) -> float:
        return float(100 * np.median(abs(np.exp(booster.predict(inputs[rows]) - target[rows]) - 1)))

    trials = []
    for leaves, share, objective in itertools.product((15, 63, 255), (0.4, 0.8), ("l2", "huber")):
        settings = {"num_leaves": leaves, "feature_fraction": share, "objective": objective, "alpha": 0.2}
        settings |= {"learning_rate": 0.04, "metric": "l1", "verbose": -1, "num_threads": 1}
        earlier, later = (lightgbm.Dataset(inputs[rows], target[rows]) for rows in (slice(cut), slice(cut, end)))
        booster = lightgbm.train(
            settings, earlier, 4000, [later], callbacks=[lightgbm.early_stopping(100, verbose=False)]
        )
        trials.append((error(booster, slice(cut, end)), booster.best_iteration, settings))
    _, trees, settings = min(trials, key=lambda trial: trial[0])
    return error(lightgbm.train(settings, lightgbm.Dataset(inputs[:end], target[:end]), trees), slice(end, None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--homes", type=int, help="learn from only this many, drawn at random")
    parser.add_argument("--sample", type=int, help="estimate only this many")
    parser.add_argument("--peer", action="store_true")
    given = parser.parse_args()
    known, unseen = (pd.read_csv(given.pack / f"{name}.csv.gz", dtype={"id": str}) for name in ("train", "test"))
    known = known.sample(given.homes, random_state=0) if given.homes else known
    unseen = unseen.sample(given.sample, random_state=0) if given.sample else unseen
    with tempfile.TemporaryDirectory() as folder:
        results = measure(known, unseen, Path(folder))
    if given.peer:
        results["tuned_lightgbm_median_error"] = tuned_lightgbm(known, unseen)
    print(json.dumps({name: round(float(value), 3) for name, value in results.items()}))


if __name__ == "__main__":
    main()
