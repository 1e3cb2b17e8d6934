import hereabouts.models
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("secret_key", models.CharField(default=hereabouts.models.new_secret_key, max_length=100)),
                (
                    "demo",
                    models.CharField(
                        blank=True,
                        choices=[("empty", "Empty"), ("filling", "Filling"), ("filled", "Filled")],
                        help_text="Blank on a real site.",
                        max_length=10,
                    ),
                ),
            ],
        ),
    ]
