from foundation.admin import identity

__all__ = ["identity"]
