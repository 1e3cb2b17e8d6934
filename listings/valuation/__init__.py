"""Price estimates: markets, training, serving, pages and API. The model itself is in `model`."""
