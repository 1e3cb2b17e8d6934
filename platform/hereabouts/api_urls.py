from django.urls import path

from foundation.api.records import routes
from listings.resources import Listings, Sales
from listings.valuation.api import Estimates
from recommender.api import Recommendations
from recommender.visitor_api import Events, Visitor
from tourism.api import Interests, Ontology, Position, Suggestions
from tourism.resources import Places

urlpatterns = [
    path("recommendations/", Recommendations.as_view(), name="recommendations"),
    path("estimates/", Estimates.as_view(), name="estimates"),
    path("events/", Events.as_view(), name="api-events"),
    *routes(Listings()),
    *routes(Places()),
    *routes(Sales()),
    path("ontology/", Ontology.as_view(), name="api-ontology"),
    path("visitors/<id:visitor>/interests/", Interests.as_view(), name="api-interests"),
    path("visitors/<id:visitor>/suggestions/", Suggestions.as_view(), name="api-suggestions"),
    path("visitors/<id:visitor>/position/", Position.as_view(), name="api-position"),
    # A name may hold slashes, so this comes after every longer address of a visitor.
    path("visitors/<id:visitor>/", Visitor.as_view(), name="api-visitor"),
]
