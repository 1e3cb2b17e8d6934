"""Ways to compare methods. Each protocol takes a `studies.Study` and returns `tables.Table`s."""
