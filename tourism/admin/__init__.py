from tourism.admin import classes, places, relevance

__all__ = ["classes", "places", "relevance"]
