import datetime
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
import foundation.words
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("foundation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="OptIn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("visitor", models.UUIDField(unique=True)),
                ("subscription", models.JSONField(blank=True, help_text="See `foundation.push`.", null=True)),
                (
                    "quiet_from",
                    models.TimeField(default=datetime.time(21, 30), help_text="In the time zone where the visitor is."),
                ),
                ("quiet_until", models.TimeField(default=datetime.time(9, 0))),
                ("daily_cap", models.PositiveSmallIntegerField(default=3)),
                ("latitude", models.FloatField(blank=True, null=True)),
                ("longitude", models.FloatField(blank=True, null=True)),
                ("located_at", models.DateTimeField(blank=True, null=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Traveller",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("visitor", models.UUIDField(unique=True)),
                (
                    "interests",
                    models.JSONField(blank=True, default=dict, help_text="A preference from 0 to 1 by class name."),
                ),
                (
                    "transport",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("walking", "On foot"),
                            ("cycling", "By bike"),
                            ("transit", "By transit"),
                            ("driving", "By car"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "surprise",
                    models.FloatField(
                        default=0.5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "occasion",
                    models.CharField(
                        blank=True, help_text="The date and part of the day of the last list.", max_length=30
                    ),
                ),
                (
                    "shown",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        blank=True,
                        default=list,
                        help_text="The places of that occasion.",
                        size=None,
                    ),
                ),
                (
                    "recommended",
                    models.JSONField(blank=True, default=list, help_text="Pairs of a place and its earlier occasions."),
                ),
                (
                    "led",
                    models.BigIntegerField(blank=True, help_text="The first place of the occasion before.", null=True),
                ),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Forecast",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("north", models.SmallIntegerField(help_text="Latitude in tenths of a degree.")),
                ("east", models.SmallIntegerField(help_text="Longitude in tenths of a degree.")),
                (
                    "hours",
                    models.JSONField(
                        default=list, help_text="Pairs of the hour's start, in epoch seconds, and its weather."
                    ),
                ),
                ("last_modified", models.CharField(blank=True, max_length=40)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.CharField(blank=True, max_length=300)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("north", "east"), name="forecast_once_per_area")],
            },
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.CharField(
                        help_text="The id in files and in the API.", max_length=200, unique=True, verbose_name="id"
                    ),
                ),
                (
                    "latitude",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-90),
                            django.core.validators.MaxValueValidator(90),
                        ],
                        verbose_name="latitude",
                    ),
                ),
                (
                    "longitude",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-180),
                            django.core.validators.MaxValueValidator(180),
                        ],
                        verbose_name="longitude",
                    ),
                ),
                ("attributes", models.JSONField(blank=True, default=dict, verbose_name="attributes")),
                ("source", models.CharField(blank=True, editable=False, max_length=50, verbose_name="source")),
                (
                    "edited_fields",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=220),
                        blank=True,
                        default=list,
                        editable=False,
                        help_text="Imports leave these fields as they are.",
                        size=None,
                        verbose_name="edited by hand",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False, verbose_name="added"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("live", "Live"),
                            ("withdrawn", "Withdrawn"),
                            ("sold", "Sold"),
                            ("archived", "Gone from its feed"),
                        ],
                        default="live",
                        max_length=12,
                        verbose_name="status",
                    ),
                ),
                ("expires_at", models.DateTimeField(blank=True, null=True, verbose_name="expires")),
                (
                    "translations",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        help_text="Texts by language code, then by field.",
                        verbose_name="translations",
                    ),
                ),
                ("name", models.CharField(max_length=300, verbose_name="name")),
                (
                    "categories",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=200),
                        blank=True,
                        default=list,
                        help_text="As the source gives them: free text, class names, or OpenStreetMap tags such as tourism=museum.",
                        size=None,
                        verbose_name="categories",
                    ),
                ),
                ("description", models.TextField(blank=True, verbose_name="description")),
                ("address", models.CharField(blank=True, max_length=300, verbose_name="address")),
                (
                    "opening_hours",
                    models.TextField(
                        blank=True,
                        help_text="In OpenStreetMap's notation, such as Tu-Su 09:30-18:00.",
                        verbose_name="opening hours",
                    ),
                ),
                ("website", models.URLField(blank=True, max_length=1000, verbose_name="website")),
                (
                    "photos",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=1000),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="photos",
                    ),
                ),
                (
                    "words",
                    models.GeneratedField(
                        db_persist=True,
                        expression=foundation.words.Words(
                            foundation.words.Folded(
                                foundation.words.Joined(
                                    "name", "address", foundation.words.ArrayText("categories"), "description"
                                )
                            )
                        ),
                        output_field=django.contrib.postgres.search.SearchVectorField(),
                    ),
                ),
                (
                    "partner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="foundation.partner",
                    ),
                ),
            ],
            options={
                "verbose_name": "place",
            },
        ),
        migrations.CreateModel(
            name="PlaceClass",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="The name in the API and in RDF, such as ParkAndGarden.",
                        max_length=100,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[\\w-]+\\Z", "Use letters and digits without spaces, as in ParkAndGarden."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                ("label", models.CharField(max_length=200, verbose_name="label")),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("culture", "Culture"),
                            ("nature", "Nature"),
                            ("leisure", "Leisure"),
                            ("sport", "Sport"),
                            ("food", "Food and drink"),
                            ("shop", "Shopping"),
                            ("lodging", "Lodging"),
                            ("transport", "Transport"),
                            ("service", "Everyday service"),
                        ],
                        help_text="Empty: as its parents. Lodging, transport and services are not things to do.",
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                (
                    "setting",
                    models.CharField(
                        blank=True,
                        choices=[("indoor", "Indoors"), ("outdoor", "Outdoors")],
                        help_text="Empty: as its parents.",
                        max_length=10,
                        verbose_name="setting",
                    ),
                ),
                (
                    "interest",
                    models.CharField(
                        blank=True,
                        help_text="The words on its button in the guide, such as Museums. Empty: no button.",
                        max_length=50,
                        verbose_name="offered as the interest",
                    ),
                ),
                (
                    "relevance",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        editable=False,
                        help_text="From 0 to 2 by context factor. Empty: its parents' mean.",
                    ),
                ),
                ("parents", models.ManyToManyField(blank=True, related_name="children", to="tourism.placeclass")),
            ],
            options={
                "verbose_name": "class",
                "verbose_name_plural": "classes",
                "ordering": ["label"],
            },
        ),
        migrations.CreateModel(
            name="RelevanceEdit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField(auto_now_add=True)),
                ("changes", models.JSONField(help_text="Rows of class name, factor, value before and value after.")),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "relevance edit",
                "verbose_name_plural": "relevance",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("visitor", models.UUIDField(db_index=True)),
                (
                    "trigger",
                    models.CharField(
                        choices=[("nearby", "Nearby"), ("mealtime", "Mealtime"), ("weather", "Weather")], max_length=10
                    ),
                ),
                (
                    "occasion",
                    models.CharField(help_text="Such as one day's lunch, which gets one suggestion.", max_length=40),
                ),
                ("title", models.CharField(max_length=400)),
                ("reason", models.CharField(max_length=300)),
                ("served_list", models.UUIDField()),
                ("time", models.DateTimeField()),
                (
                    "place",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tourism.place"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "text",
                    models.CharField(
                        help_text="Such as wine bar, tourism=museum or shop=*.",
                        max_length=200,
                        unique=True,
                        verbose_name="category",
                    ),
                ),
                (
                    "place_class",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="terms",
                        to="tourism.placeclass",
                        verbose_name="class",
                    ),
                ),
            ],
            options={
                "verbose_name": "category mapping",
                "ordering": ["text"],
            },
        ),
        migrations.AddIndex(
            model_name="place",
            index=django.contrib.postgres.indexes.GinIndex(fields=["words"], name="place_words"),
        ),
        migrations.AddIndex(
            model_name="place",
            index=django.contrib.postgres.indexes.GinIndex(fields=["categories"], name="place_categories"),
        ),
        migrations.AddIndex(
            model_name="place",
            index=models.Index(fields=["latitude", "longitude"], name="place_position"),
        ),
        migrations.AddConstraint(
            model_name="place",
            constraint=models.CheckConstraint(
                condition=models.Q(("latitude__isnull", False), ("longitude__isnull", False)),
                name="place_has_a_position",
                violation_error_message="A place needs a latitude and a longitude.",
            ),
        ),
        migrations.AddConstraint(
            model_name="suggestion",
            constraint=models.UniqueConstraint(fields=("visitor", "place"), name="place_suggested_once"),
        ),
        migrations.AddConstraint(
            model_name="suggestion",
            constraint=models.UniqueConstraint(fields=("visitor", "occasion"), name="one_suggestion_an_occasion"),
        ),
    ]
