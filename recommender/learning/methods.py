"""The methods that any catalog can use, by name. Each is imported only once it is asked for."""

PATHS = {
    "blend": "recommender.learning.blend.Blend",
}
# For `evaluate` only. No scenario can select these, so they are never stored or served.
EVALUATION_PATHS: dict[str, str] = {}
