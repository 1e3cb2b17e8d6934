import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.datetime
import django.db.models.functions.math
import django.db.models.functions.text
import foundation.words
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("foundation", "0001_initial"),
        ("recommender", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Listing",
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
                ("title", models.CharField(blank=True, max_length=300, verbose_name="title")),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "offer",
                    models.CharField(
                        choices=[("sale", "For sale"), ("rent", "For rent"), ("stay", "Stay")],
                        default="sale",
                        max_length=4,
                        verbose_name="offer",
                    ),
                ),
                (
                    "price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="Per month for a rental, per night for a stay.",
                        max_digits=16,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price",
                    ),
                ),
                ("currency", models.CharField(blank=True, max_length=3, verbose_name="currency")),
                ("property_type", models.CharField(blank=True, max_length=100, verbose_name="property type")),
                (
                    "area",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="area (m²)",
                    ),
                ),
                (
                    "lot_area",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="lot area (m²)",
                    ),
                ),
                ("bedrooms", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="bedrooms")),
                (
                    "bathrooms",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="bathrooms",
                    ),
                ),
                (
                    "floors",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="floors",
                    ),
                ),
                ("year_built", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="year built")),
                ("energy_class", models.CharField(blank=True, max_length=10, verbose_name="energy class")),
                (
                    "amenities",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=200),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="amenities",
                    ),
                ),
                ("address", models.CharField(blank=True, max_length=300, verbose_name="address")),
                ("neighbourhood", models.CharField(blank=True, max_length=200, verbose_name="neighbourhood")),
                ("city", models.CharField(blank=True, max_length=200, verbose_name="city")),
                ("postcode", models.CharField(blank=True, max_length=20, verbose_name="postcode")),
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
                ("agent_email", models.EmailField(blank=True, max_length=254, verbose_name="agent's e-mail")),
                ("listed_at", models.DateTimeField(blank=True, null=True, verbose_name="listed")),
                (
                    "hide_address",
                    models.BooleanField(
                        default=False,
                        help_text="Pages and the API show only the area.",
                        verbose_name="hide the exact address",
                    ),
                ),
                (
                    "public_latitude",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.Case(
                            models.When(hide_address=False, then="latitude"),
                            default=django.db.models.expressions.CombinedExpression(
                                django.db.models.expressions.CombinedExpression(
                                    django.db.models.functions.math.Floor(
                                        django.db.models.expressions.CombinedExpression(
                                            models.F("latitude"), "*", models.Value(200.0)
                                        )
                                    ),
                                    "+",
                                    models.Value(0.5),
                                ),
                                "/",
                                models.Value(200.0),
                            ),
                        ),
                        output_field=models.FloatField(null=True),
                    ),
                ),
                (
                    "public_longitude",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.Case(
                            models.When(hide_address=False, then="longitude"),
                            default=django.db.models.expressions.CombinedExpression(
                                django.db.models.expressions.CombinedExpression(
                                    django.db.models.functions.math.Floor(
                                        django.db.models.expressions.CombinedExpression(
                                            models.F("longitude"), "*", models.Value(200.0)
                                        )
                                    ),
                                    "+",
                                    models.Value(0.5),
                                ),
                                "/",
                                models.Value(200.0),
                            ),
                        ),
                        output_field=models.FloatField(null=True),
                    ),
                ),
                (
                    "words",
                    models.GeneratedField(
                        db_persist=True,
                        expression=foundation.words.Words(
                            foundation.words.Folded(
                                foundation.words.Joined(
                                    "title",
                                    "property_type",
                                    "neighbourhood",
                                    "city",
                                    "postcode",
                                    models.Case(
                                        models.When(hide_address=False, then="address"), default=models.Value("")
                                    ),
                                    foundation.words.ArrayText("amenities"),
                                    "description",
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
                "verbose_name": "listing",
                "permissions": [("all_listings", "Can work on every agent's listings and enquiries")],
            },
        ),
        migrations.CreateModel(
            name="PriceSettings",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("blend", "Default: base price, nearby prices and boosting"),
                            ("linear", "Baseline: linear regression"),
                            ("tree", "Baseline: regression tree"),
                            ("forest", "Baseline: random forest"),
                        ],
                        default="blend",
                        max_length=10,
                        verbose_name="method",
                    ),
                ),
                (
                    "show_on_listings",
                    models.BooleanField(
                        default=False,
                        help_text="Staff always see them.",
                        verbose_name="show estimates on listings to everyone",
                    ),
                ),
                (
                    "public_sources",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=80), blank=True, default=list, size=None
                    ),
                ),
            ],
            options={
                "verbose_name": "estimate settings",
                "verbose_name_plural": "estimate settings",
            },
        ),
        migrations.CreateModel(
            name="SavedSearch",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=200, verbose_name="title")),
                ("query", models.TextField(verbose_name="search parameters")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("asked_at", models.DateTimeField(blank=True, null=True, verbose_name="confirmation sent")),
                ("confirmed_at", models.DateTimeField(blank=True, null=True, verbose_name="confirmed")),
                ("subscription", models.JSONField(blank=True, null=True)),
                ("last_listing", models.BigIntegerField()),
                ("last_price_change", models.BigIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="saved")),
            ],
            options={
                "verbose_name_plural": "saved searches",
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="PriceModel",
            fields=[],
            options={
                "verbose_name": "estimate accuracy",
                "verbose_name_plural": "estimate accuracy",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("recommender.modelversion",),
        ),
        migrations.CreateModel(
            name="ListingEstimate",
            fields=[
                (
                    "listing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="estimate",
                        serialize=False,
                        to="listings.listing",
                    ),
                ),
                ("price", models.FloatField(null=True, verbose_name="estimate")),
                ("low", models.FloatField(null=True)),
                ("high", models.FloatField(null=True)),
                ("version", models.BigIntegerField(help_text="The model version that made it.")),
                ("revision", models.BigIntegerField(help_text="The listings' revision when it was made.")),
            ],
            options={
                "verbose_name": "listing estimate",
            },
        ),
        migrations.CreateModel(
            name="Enquiry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.CharField(max_length=400, verbose_name="subject")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("email", models.EmailField(max_length=254, verbose_name="e-mail")),
                ("phone", models.CharField(blank=True, max_length=40, verbose_name="phone")),
                ("message", models.TextField(max_length=5000, verbose_name="message")),
                (
                    "agent_email",
                    models.EmailField(
                        blank=True, help_text="Empty: the site's contact address.", max_length=254, verbose_name="agent"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="received")),
                ("mailed_at", models.DateTimeField(blank=True, null=True, verbose_name="mailed")),
                ("error", models.TextField(blank=True, verbose_name="why it is not mailed yet")),
                (
                    "listing",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="enquiries",
                        to="listings.listing",
                    ),
                ),
            ],
            options={
                "verbose_name": "enquiry",
                "verbose_name_plural": "enquiries",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="PriceChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("before", models.DecimalField(decimal_places=2, max_digits=16, null=True)),
                ("after", models.DecimalField(decimal_places=2, max_digits=16, null=True)),
                (
                    "listing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="price_changes", to="listings.listing"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Sale",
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
                ("title", models.CharField(blank=True, max_length=300, verbose_name="title")),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "offer",
                    models.CharField(
                        choices=[("sale", "For sale"), ("rent", "For rent"), ("stay", "Stay")],
                        default="sale",
                        max_length=4,
                        verbose_name="offer",
                    ),
                ),
                (
                    "price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="Per month for a rental, per night for a stay.",
                        max_digits=16,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price",
                    ),
                ),
                ("currency", models.CharField(blank=True, max_length=3, verbose_name="currency")),
                ("property_type", models.CharField(blank=True, max_length=100, verbose_name="property type")),
                (
                    "area",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="area (m²)",
                    ),
                ),
                (
                    "lot_area",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="lot area (m²)",
                    ),
                ),
                ("bedrooms", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="bedrooms")),
                (
                    "bathrooms",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="bathrooms",
                    ),
                ),
                (
                    "floors",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="floors",
                    ),
                ),
                ("year_built", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="year built")),
                ("energy_class", models.CharField(blank=True, max_length=10, verbose_name="energy class")),
                (
                    "amenities",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=200),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="amenities",
                    ),
                ),
                ("address", models.CharField(blank=True, max_length=300, verbose_name="address")),
                ("neighbourhood", models.CharField(blank=True, max_length=200, verbose_name="neighbourhood")),
                ("city", models.CharField(blank=True, max_length=200, verbose_name="city")),
                ("postcode", models.CharField(blank=True, max_length=20, verbose_name="postcode")),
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
                ("agent_email", models.EmailField(blank=True, max_length=254, verbose_name="agent's e-mail")),
                ("listed_at", models.DateTimeField(blank=True, null=True, verbose_name="listed")),
                ("sold_at", models.DateField(verbose_name="sold")),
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
                "verbose_name": "past sale",
            },
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(django.db.models.functions.text.Upper("agent_email"), name="listing_agent"),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=django.contrib.postgres.indexes.GinIndex(fields=["words"], name="listing_words"),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(fields=["price", "id"], name="listing_cheapest"),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                condition=models.Q(("status", "live")),
                fields=["offer", "public_latitude", "public_longitude"],
                include=("id", "expires_at", "listed_at", "price", "area", "bedrooms", "property_type"),
                name="listing_search",
            ),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                models.OrderBy(models.F("listed_at"), descending=True, nulls_last=True),
                models.OrderBy(models.F("id"), descending=True),
                name="listing_newest",
            ),
        ),
        migrations.AddIndex(
            model_name="enquiry",
            index=models.Index(condition=models.Q(("mailed_at", None)), fields=["id"], name="enquiry_to_mail"),
        ),
        migrations.AddConstraint(
            model_name="sale",
            constraint=models.CheckConstraint(condition=models.Q(("price__isnull", False)), name="sale_has_a_price"),
        ),
    ]
