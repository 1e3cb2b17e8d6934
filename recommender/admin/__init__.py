from recommender.admin import scenarios, training

__all__ = ["scenarios", "training"]
