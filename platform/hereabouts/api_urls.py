from django.urls import path

from listings.valuation.api import Estimates
from recommender.api import Recommendations

urlpatterns = [
    path("estimates/", Estimates.as_view(), name="estimates"),
    path("recommendations/", Recommendations.as_view(), name="recommendations"),
]
