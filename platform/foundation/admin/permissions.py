from django.http import HttpRequest


class NeverAdded:
    """For the admin of rows that only the site itself makes. List it before `ModelAdmin`."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
