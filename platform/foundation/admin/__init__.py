from foundation.admin import attributes, identity, imports, partners

__all__ = ["attributes", "identity", "imports", "partners"]
