from foundation.admin import identity, imports, partners

__all__ = ["identity", "imports", "partners"]
