"""`blend` against attribute matching on sites with a few hundred items and hardly any clicks.

python -m benchmarks.small_sites PACK
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from recommender.learning.advice import Advisor
from recommender.learning.blend import Blend
from recommender.learning.evaluation import Replay, first_visits, replay
from recommender.learning.method import Lesson
from recommender.learning.papers.baselines import AttributeMatch
from recommender.learning.protocols.arguments import pack_files
from recommender.learning.protocols.packs import read_pack

ITEMS, EVENTS, DRAWS = 300, (0, 200, 2000), 5


def draw(pack: Path, folder: Path, seed: int) -> None:
    """A pack of some items, chosen at random, and their events."""
    items, train, test = (pd.read_csv(file, dtype=str) for file in pack_files(pack))
    items = items.sample(ITEMS, random_state=seed)
    items.to_csv(folder / "items.csv", index=False)
    for name, events in ("train", train), ("test", test):
        events[events["item"].isin(items["id"])].to_csv(folder / f"{name}.csv", index=False)


def main(pack: Path) -> None:
    ranks: dict[tuple[int, str], list[float]] = {}
    for seed in range(DRAWS):
        with tempfile.TemporaryDirectory() as folder:
            draw(pack, Path(folder), seed)
            items, log, start = read_pack(Path(folder), "UTC")
        cases = first_visits(log, log.cases(start))
        for events in EVENTS:
            lesson = Lesson(items, log[start - events : start], Advisor(items))
            for kind in Blend, AttributeMatch:
                replayed = replay(kind.train(lesson), log, cases, items.live, exclude_seen=True)
                ranks.setdefault((events, kind.name), []).extend(replayed.ranks)
    print("| Events | Method | Cases | Recall@5 | Recall@20 | MRR@20 |\n|---|---|---|---|---|---|")
    for (events, name), found in ranks.items():
        pooled = Replay(np.array(found), set())
        scores = [f"{100 * each.mean():.1f}" for each in (pooled.recall(5), pooled.recall(), pooled.reciprocal_rank())]
        print(f"| {events:,} | `{name}` | {len(found):,} | {' | '.join(scores)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    main(parser.parse_args().pack)
