from tourism.admin import classes, relevance

__all__ = ["classes", "relevance"]
