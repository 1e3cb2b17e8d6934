from tourism.models.places import Place

__all__ = ["Place"]
