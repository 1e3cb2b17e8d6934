from tourism.models.ontology import PlaceClass, RelevanceEdit, Term
from tourism.models.places import Place

__all__ = ["Place", "PlaceClass", "RelevanceEdit", "Term"]
