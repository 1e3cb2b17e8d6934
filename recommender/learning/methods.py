"""The methods that any catalog can use, by name. Each is imported only once it is asked for."""

PATHS = {
    "blend": "recommender.learning.blend.Blend",
}
