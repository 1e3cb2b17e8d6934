import django.db.models.deletion
import pgvector.django
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        pgvector.django.VectorExtension(),
        migrations.CreateModel(
            name="Partner",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True, verbose_name="name")),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("number", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Attribute",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("catalog", models.CharField(max_length=20, verbose_name="catalog")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("label", models.CharField(blank=True, max_length=200, verbose_name="label")),
                ("public", models.BooleanField(default=False, verbose_name="public")),
                ("used_by_models", models.BooleanField(default=True, verbose_name="used by models")),
            ],
            options={
                "ordering": ["catalog", "name"],
                "constraints": [models.UniqueConstraint(fields=("catalog", "name"), name="attribute_once_per_catalog")],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "catalog", "record", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("catalog", models.CharField(max_length=20)),
                ("record", models.BigIntegerField()),
                ("revision", models.BigIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["catalog", "revision"], name="change_by_revision")],
            },
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("prefix", models.CharField(editable=False, max_length=12, verbose_name="starts with")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "requests_per_minute",
                    models.PositiveIntegerField(
                        blank=True,
                        default=600,
                        help_text="Empty means no limit.",
                        null=True,
                        verbose_name="requests per minute",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("revoked_at", models.DateTimeField(blank=True, null=True, verbose_name="revoked")),
                (
                    "partner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="foundation.partner"
                    ),
                ),
            ],
            options={
                "verbose_name": "API key",
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("catalog", models.CharField(max_length=20, verbose_name="catalog")),
                (
                    "name",
                    models.SlugField(
                        db_index=False, help_text="Its records get ids of the form name:id.", verbose_name="name"
                    ),
                ),
                ("options", models.JSONField(blank=True, default=dict, verbose_name="mapping")),
            ],
            options={
                "ordering": ["catalog", "name"],
                "constraints": [models.UniqueConstraint(fields=("catalog", "name"), name="source_once_per_catalog")],
            },
        ),
    ]
