from foundation.admin import identity, imports

__all__ = ["identity", "imports"]
