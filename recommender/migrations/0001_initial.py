import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("foundation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="TrainingRun",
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
                ("subject", models.CharField(max_length=20, verbose_name="subject")),
                ("metrics", models.JSONField(blank=True, default=dict, verbose_name="metrics")),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ViewCount",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "catalog", "day", "item", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("catalog", models.CharField(max_length=20)),
                ("day", models.DateField()),
                ("item", models.BigIntegerField()),
                ("count", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("visitor", models.UUIDField()),
                ("catalog", models.CharField(max_length=20)),
                ("item", models.BigIntegerField(help_text="The primary key of the catalog's record.")),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("view", "Viewed"),
                            ("save", "Saved"),
                            ("enquiry", "Enquired"),
                            ("visit", "Visited"),
                            ("dismiss", "Not interested"),
                        ],
                        default="view",
                        max_length=10,
                    ),
                ),
                ("time", models.DateTimeField()),
                (
                    "stored_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), help_text="Retention counts from here."
                    ),
                ),
                (
                    "context",
                    models.JSONField(
                        blank=True,
                        help_text="Any of device, browser, referrer, country, region and weather.",
                        null=True,
                    ),
                ),
                ("served_list", models.UUIDField(blank=True, help_text="The list that led to this event.", null=True)),
                (
                    "fingerprint",
                    models.UUIDField(
                        blank=True,
                        help_text="Made from the sender's own event id, so that a resent event is kept once.",
                        null=True,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["visitor", "catalog", "time"], name="event_history"),
                    django.contrib.postgres.indexes.BrinIndex(fields=["stored_at"], name="event_by_age"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("fingerprint__isnull", False)),
                        fields=("fingerprint",),
                        name="event_sent_once",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Scenario",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("catalog", models.CharField(max_length=20, verbose_name="catalog")),
                ("slug", models.SlugField(verbose_name="name in the API")),
                ("title", models.CharField(max_length=100, verbose_name="title")),
                ("method", models.CharField(default="blend", max_length=30, verbose_name="method")),
                (
                    "filters",
                    models.JSONField(blank=True, default=dict, help_text="Search parameters.", verbose_name="filters"),
                ),
                (
                    "options",
                    models.JSONField(
                        blank=True, default=dict, help_text="The catalog's own options.", verbose_name="options"
                    ),
                ),
                (
                    "variety",
                    models.FloatField(
                        default=0,
                        help_text="From 0, the likeliest items, to 1, items that differ from each other.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="variety",
                    ),
                ),
                (
                    "challenger_share",
                    models.PositiveSmallIntegerField(
                        default=50,
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="share of variant B (%)",
                    ),
                ),
                (
                    "challenger",
                    models.ForeignKey(
                        blank=True,
                        help_text="Another scenario, shown in place of this one to a share of visitors.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="recommender.scenario",
                        verbose_name="variant B",
                    ),
                ),
            ],
            options={
                "ordering": ["catalog", "id"],
            },
        ),
        migrations.CreateModel(
            name="Pin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, verbose_name="item's id")),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        default=1, validators=[django.core.validators.MinValueValidator(1)], verbose_name="position"
                    ),
                ),
                (
                    "scenario",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pins", to="recommender.scenario"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("share", models.PositiveSmallIntegerField()),
                ("started_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "challenger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="recommender.scenario"
                    ),
                ),
                (
                    "scenario",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experiments",
                        to="recommender.scenario",
                    ),
                ),
            ],
            options={
                "verbose_name": "A/B test",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="DailyResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                (
                    "followed",
                    models.PositiveIntegerField(
                        help_text="Lists shown to a known visitor. Only their clicks are recorded."
                    ),
                ),
                (
                    "clicked",
                    models.PositiveIntegerField(
                        help_text="Of those, the lists from which an item was opened or saved."
                    ),
                ),
                ("enquired", models.PositiveIntegerField(help_text="Of those, the lists that led to an enquiry.")),
                ("catalog", models.CharField(max_length=20)),
                ("lists", models.PositiveIntegerField()),
                ("fallbacks", models.PositiveIntegerField()),
                ("coverage", models.FloatField(help_text="The share of live items that were in some list.", null=True)),
                ("median_milliseconds", models.FloatField()),
                ("slow_milliseconds", models.FloatField(help_text="The 95th percentile.")),
                ("final", models.BooleanField(default=False, help_text="The day is not counted again.")),
                (
                    "scenario",
                    models.ForeignKey(
                        help_text="Empty for the whole catalog.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="recommender.scenario",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Boost",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "filters",
                    models.JSONField(default=dict, help_text="Search parameters.", verbose_name="items that match"),
                ),
                (
                    "factor",
                    models.FloatField(
                        default=2,
                        help_text="2 treats them as twice as likely to please, and 0.5 as half.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="factor",
                    ),
                ),
                (
                    "scenario",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="boosts", to="recommender.scenario"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ServedList",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("time", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("visitor", models.UUIDField(blank=True, null=True)),
                ("variant", models.CharField(default="a", max_length=1)),
                (
                    "model_version",
                    models.BigIntegerField(blank=True, help_text="Empty for a fallback list.", null=True),
                ),
                (
                    "items",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), help_text="In the order shown.", size=None
                    ),
                ),
                (
                    "previous",
                    models.UUIDField(blank=True, help_text="The list that this one is a further page of.", null=True),
                ),
                ("milliseconds", models.FloatField()),
                (
                    "partner",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="foundation.partner",
                    ),
                ),
                (
                    "scenario",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="served_lists",
                        to="recommender.scenario",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                (
                    "followed",
                    models.PositiveIntegerField(
                        help_text="Lists shown to a known visitor. Only their clicks are recorded."
                    ),
                ),
                (
                    "clicked",
                    models.PositiveIntegerField(
                        help_text="Of those, the lists from which an item was opened or saved."
                    ),
                ),
                ("enquired", models.PositiveIntegerField(help_text="Of those, the lists that led to an enquiry.")),
                ("variant", models.CharField(max_length=1)),
                ("bucket", models.PositiveSmallIntegerField()),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tallies", to="recommender.experiment"
                    ),
                ),
            ],
            options={
                "verbose_name": "A/B count",
            },
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.CharField(max_length=20, verbose_name="subject")),
                ("live", models.BooleanField(default=False, verbose_name="live")),
                (
                    "complete",
                    models.BooleanField(default=False, help_text="Set once all of its parts and vectors are stored."),
                ),
                ("revision", models.BigIntegerField(help_text="The catalog's revision when training read it.")),
                ("details", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="trained")),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="versions",
                        to="recommender.trainingrun",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ModelPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("content", models.BinaryField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="recommender.modelversion"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("version", "name"), name="part_once_per_version")],
            },
        ),
        migrations.AddConstraint(
            model_name="scenario",
            constraint=models.UniqueConstraint(fields=("catalog", "slug"), name="scenario_once_per_catalog"),
        ),
        migrations.AddConstraint(
            model_name="pin",
            constraint=models.UniqueConstraint(fields=("scenario", "key"), name="pin_once_per_scenario"),
        ),
        migrations.AddIndex(
            model_name="dailyresult",
            index=models.Index(fields=["day"], name="result_by_day"),
        ),
        migrations.AddIndex(
            model_name="servedlist",
            index=models.Index(
                condition=models.Q(("visitor__isnull", False)), fields=["visitor"], name="list_by_visitor"
            ),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("live", True)), fields=("subject",), name="one_live_version"
            ),
        ),
    ]
