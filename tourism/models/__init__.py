from tourism.models.ontology import PlaceClass, RelevanceEdit, Term
from tourism.models.places import Place
from tourism.models.weather import Forecast

__all__ = ["Forecast", "Place", "PlaceClass", "RelevanceEdit", "Term"]
