from tourism.imports.targets import PLACES

__all__ = ["PLACES"]
