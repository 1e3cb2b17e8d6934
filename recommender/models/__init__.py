from recommender.models.events import Event, ServedList, ViewCount, VisitorData
from recommender.models.results import DailyResult, Experiment, Tally
from recommender.models.scenarios import Boost, Pin, Scenario
from recommender.models.training import ModelPart, ModelVersion, TrainingRun

__all__ = [
    "Boost",
    "DailyResult",
    "Event",
    "Experiment",
    "ModelPart",
    "ModelVersion",
    "Pin",
    "Scenario",
    "ServedList",
    "Tally",
    "TrainingRun",
    "ViewCount",
    "VisitorData",
]
