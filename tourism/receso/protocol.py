"""`evaluate --protocol receso`."""

from recommender.learning.blend import Blend
from recommender.learning.protocols.studies import CannotEvaluate, Study
from recommender.learning.protocols.tables import Table
from tourism.receso import experiment

COLUMNS = ["Preference", "Activation", "Aging", "Distance (km)", "Novelty"]
NOTE = (
    "Means over 144 lists of five: three starting points, 24 contexts and two visits, within 8 km. "
    "Novelty is the fewest ontology edges from a place's class to one recommended before."
)


def run(study: Study) -> list[Table]:
    if study.asked or study.sample:
        raise CannotEvaluate("RECESO's experiment has its own systems and cases, so it takes no --methods or --sample.")
    if not study.items.live.any():
        raise CannotEvaluate("There are no live places to replay the experiment on.")
    study.report("Training blend")
    blend = Blend.train(study.lesson(study.log))
    study.report("Replaying the tourists' visits")
    results = experiment.run(blend)
    tables = [
        Table(
            f"Tourist {n + 1}", COLUMNS, {name: [*each[n]] for name, each in results.items()}, plot="bars", decimals=3
        )
        for n in range(len(experiment.TOURISTS))
    ]
    tables[-1].note = NOTE
    return tables
