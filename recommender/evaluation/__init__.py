"""The `evaluate` command's sources and its report. The protocols and metrics are in `recommender.learning`."""
