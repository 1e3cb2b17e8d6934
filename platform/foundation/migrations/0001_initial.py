import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import foundation.models.identity
import foundation.models.partners
import pgvector.django
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        pgvector.django.VectorExtension(),
        migrations.CreateModel(
            name="Image",
            fields=[
                ("digest", models.CharField(editable=False, max_length=32, primary_key=True, serialize=False)),
                ("content", models.BinaryField()),
                ("stored_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="ImportRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("declined", "Not applied"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                ("progress", models.FloatField(default=0, verbose_name="progress")),
                ("message", models.TextField(blank=True, verbose_name="message")),
                ("attempts", models.PositiveSmallIntegerField(default=0, verbose_name="attempts")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("started_at", models.DateTimeField(blank=True, null=True, verbose_name="started")),
                ("finished_at", models.DateTimeField(blank=True, null=True, verbose_name="finished")),
                ("catalog", models.CharField(max_length=20, verbose_name="catalog")),
                (
                    "file_name",
                    models.CharField(
                        blank=True, help_text="Empty for a fetched feed.", max_length=255, verbose_name="file"
                    ),
                ),
                ("options", models.JSONField(blank=True, default=dict)),
                (
                    "complete",
                    models.BooleanField(
                        default=False,
                        help_text="The file has all of the source's records, so those that it lacks are archived.",
                        verbose_name="complete",
                    ),
                ),
                ("dry_run", models.BooleanField(default=True)),
                ("allow_shrink", models.BooleanField(default=False)),
                ("held", models.BooleanField(default=False, verbose_name="held for review")),
                ("findings", models.JSONField(blank=True, default=dict)),
                ("problems_csv", models.TextField(blank=True)),
            ],
            options={
                "verbose_name": "import",
                "ordering": ["-id"],
            },
        ),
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
            name="FilePart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.BinaryField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="foundation.importrun"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("prefix", models.CharField(editable=False, max_length=12, verbose_name="starts with")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "scopes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("read", "Read listings, places, sales and the ontology"),
                                ("write", "Add, change and withdraw its own records"),
                                ("recommend", "Get recommendations and suggestions"),
                                ("events", "Record its visitors' events"),
                                ("visitors", "Read, change and erase its visitors' data"),
                                ("estimate", "Get price estimates"),
                            ],
                            max_length=20,
                        ),
                        default=foundation.models.partners.every_scope,
                        size=None,
                        verbose_name="may",
                    ),
                ),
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
            name="SiteIdentity",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(blank=True, max_length=60, verbose_name="name")),
                (
                    "tagline",
                    models.CharField(
                        blank=True, help_text="On the home page.", max_length=120, verbose_name="headline"
                    ),
                ),
                (
                    "colour",
                    models.CharField(
                        default="#14604f",
                        max_length=7,
                        validators=[foundation.models.identity.validate_colour],
                        verbose_name="colour",
                    ),
                ),
                (
                    "contact_email",
                    models.EmailField(
                        blank=True,
                        help_text="Receives the enquiries that have no agent.",
                        max_length=254,
                        verbose_name="contact address",
                    ),
                ),
                (
                    "area_unit",
                    models.CharField(
                        choices=[("m2", "m² and kilometres"), ("ft2", "ft² and miles")],
                        default="m2",
                        max_length=3,
                        verbose_name="units",
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        blank=True,
                        help_text="Shown with prices that name none.",
                        max_length=3,
                        validators=[django.core.validators.RegexValidator("^[A-Z]{3}\\Z", "Give a code such as EUR.")],
                        verbose_name="currency",
                    ),
                ),
                (
                    "logo",
                    models.ForeignKey(
                        blank=True,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="foundation.image",
                    ),
                ),
            ],
            options={
                "verbose_name": "site identity",
                "verbose_name_plural": "site identity",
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
                (
                    "url",
                    models.URLField(
                        blank=True,
                        help_text="Leave it empty for a source whose files you upload.",
                        max_length=1000,
                        validators=[django.core.validators.URLValidator(schemes=["http", "https"])],
                        verbose_name="feed address",
                    ),
                ),
                (
                    "every_hours",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Empty means only on demand.",
                        null=True,
                        verbose_name="hours between fetches",
                    ),
                ),
                (
                    "complete",
                    models.BooleanField(
                        default=False,
                        help_text="The file has all of the source's records, so those that it lacks are archived.",
                        verbose_name="complete",
                    ),
                ),
            ],
            options={
                "verbose_name": "source",
                "ordering": ["catalog", "name"],
                "constraints": [models.UniqueConstraint(fields=("catalog", "name"), name="source_once_per_catalog")],
            },
        ),
        migrations.AddField(
            model_name="importrun",
            name="source",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="foundation.source",
            ),
        ),
    ]
