"""Staff see the listings and enquiries that carry their own e-mail address, unless they may see everyone's."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connection
from django.db.models import QuerySet

GROUPS = {
    "Agents": ["view_listing", "add_listing", "change_listing", "view_enquiry", "view_listingestimate"],
    "Editors": [
        *(f"{verb}_{model}" for verb in ("view", "add", "change", "delete") for model in ("listing", "sale", "place")),
        *(
            "all_listings",
            "view_enquiry",
            "delete_enquiry",
            "view_attribute",
            "view_listingestimate",
            "view_pricemodel",
        ),
    ],
}


def sees_everything(user: Any) -> bool:
    return user.has_perm("listings.all_listings")


def own(rows: QuerySet[Any], user: Any) -> QuerySet[Any]:
    if sees_everything(user):
        return rows
    return rows.filter(agent_email__iexact=user.email) if user.email else rows.none()


def create_groups(**signal: Any) -> None:
    """Once: after that they are the operator's to edit."""
    if Group._meta.db_table not in connection.introspection.table_names():
        return
    create_permissions(apps.get_app_config("listings"), verbosity=0)
    for name, codenames in GROUPS.items():
        group, created = Group.objects.get_or_create(name=name)
        if created:
            group.permissions.set(Permission.objects.filter(codename__in=codenames))
