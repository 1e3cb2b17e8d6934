"""What spans the apps in the admin: its home, its sidebar and its accounts."""

from hereabouts.admin import accounts

__all__ = ["accounts"]
