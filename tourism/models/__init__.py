from tourism.models.ontology import PlaceClass, RelevanceEdit, Term
from tourism.models.places import Place
from tourism.models.visitors import OptIn, Suggestion, Traveller
from tourism.models.weather import Forecast

__all__ = ["Forecast", "OptIn", "Place", "PlaceClass", "RelevanceEdit", "Suggestion", "Term", "Traveller"]
