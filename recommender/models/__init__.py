from recommender.models.events import Event, ServedList, ViewCount, VisitorData
from recommender.models.scenarios import Boost, Pin, Scenario
from recommender.models.training import ModelPart, ModelVersion, TrainingRun

__all__ = [
    "Boost",
    "Event",
    "ModelPart",
    "ModelVersion",
    "Pin",
    "Scenario",
    "ServedList",
    "TrainingRun",
    "ViewCount",
    "VisitorData",
]
