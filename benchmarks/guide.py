"""Time the guide's lists on generated places, without the database: `python -m benchmarks.guide`."""

import os
import statistics
import time
from collections.abc import Callable

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "hereabouts.settings"
django.setup()

from recommender.learning.blend import Blend  # noqa: E402
from recommender.learning.items import Items  # noqa: E402
from recommender.learning.lists import make_list  # noqa: E402
from recommender.learning.log import Log  # noqa: E402
from recommender.learning.queries import Context, History, Pool, Query  # noqa: E402
from recommender.learning.schema import Item  # noqa: E402
from tourism.ontology import store  # noqa: E402
from tourism.ontology.graph import Ontology  # noqa: E402
from tourism.receso import outlook  # noqa: E402
from tourism.receso.advisor import PlaceAdvisor  # noqa: E402
from tourism.receso.method import Receso  # noqa: E402

CENTRE, AFTERNOON = (48.86, 2.35), 1_749_560_400
HOURS = ["", "", "Tu-Su 10:00-18:00", "Mo-Fr 09:00-12:00", "24/7"]


def milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(31):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def measure(size: int) -> dict[str, float]:
    chance, ontology, places = np.random.default_rng(0), Ontology(*store.shipped()), []
    for number, (north, east) in enumerate(chance.normal(CENTRE, 0.04, (size, 2)).tolist()):
        name = ontology.names[chance.integers(len(ontology.names))]
        notes = outlook.notes([name], HOURS[number % len(HOURS)], north, east)
        places.append(Item(number + 1, str(number), {"category": name}, "", north, east, notes=notes))
    items = Items.of(places)
    advisor, everything = PlaceAdvisor(items, ontology, ontology), Pool(items.live)
    blend, receso = Blend.untrained(items, advisor, Log.of()), Receso(items, advisor, {})
    history = History.of(np.arange(100), np.full(100, AFTERNOON), np.ones(100))
    here, anywhere = Context(AFTERNOON, *CENTRE, "rainy"), Context(AFTERNOON, weather="rainy")

    def listing(method: Blend | Receso, context: Context, **wishes: object) -> float:
        def work() -> None:
            asked = {"interests": {"Museum": 1}, **wishes}
            reach = advisor.restrict(context, asked)
            pool = everything if reach is None else Pool(items.live & reach)
            make_list(method, Query(history, context, pool, wishes=asked), 6)

        return milliseconds(work)

    return {
        "signals of 150": milliseconds(lambda: advisor.signals(Query(history, anywhere, everything), np.arange(150))),
        "now, on foot": listing(blend, here, now=True),
        "now, anywhere": listing(blend, anywhere, now=True),
        "for-you, with interests": listing(blend, anywhere),
        "receso": listing(receso, here),
    }


if __name__ == "__main__":
    for size in (5_000, 50_000):
        print(f"{size:,} places:", ", ".join(f"{name} {ms:.2f} ms" for name, ms in measure(size).items()))
