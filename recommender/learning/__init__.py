"""Models, features and metrics. Nothing here imports Django, and only the `*_training` modules import torch."""
