from recommender.models.events import Event, ServedList, ViewCount, VisitorData
from recommender.models.scenarios import Scenario
from recommender.models.training import ModelPart, ModelVersion, TrainingRun

__all__ = ["Event", "ModelPart", "ModelVersion", "Scenario", "ServedList", "TrainingRun", "ViewCount", "VisitorData"]
