"""Places, as partners see them."""

from foundation.api.resources import Resource
from tourism.imports.targets import PLACES
from tourism.search import PlaceFilter


class Places(Resource):
    target, filterset, noun = PLACES, PlaceFilter, "place"
    detail_view = "tourism:detail"
    example = {"id": "P-3", "name": "Lock-keeper's museum", "latitude": 48.8741, "longitude": 2.3637}
    example |= {"category": ["Museum"], "opening_hours": "Tu-Su 10:00-18:00"}
