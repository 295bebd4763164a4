import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tagsuggest", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="merge",
            name="hides",
            field=models.BooleanField(
                default=False, help_text="The target was a secret, so the merge added it hidden."
            ),
        ),
        migrations.AddField(
            model_name="merge",
            name="was_secret",
            field=models.BooleanField(
                default=False, help_text="The old tag was a secret, so an undo shows it nowhere."
            ),
        ),
        migrations.AddField(
            model_name="merge",
            name="superseded_by",
            field=models.ForeignKey(
                help_text="The later merge that took its alias away.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tagsuggest.merge",
            ),
        ),
        migrations.AddField(
            model_name="mergedlink",
            name="confirmed_target",
            field=models.BooleanField(default=False, help_text="The target was unconfirmed until the merge."),
        ),
        migrations.AlterField(
            model_name="posttag",
            name="tag",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="links",
                to="tagsuggest.tag",
            ),
        ),
        migrations.AddIndex(
            model_name="posttag",
            index=models.Index(fields=["tag", "hidden"], name="tagsuggest_link_tag"),
        ),
    ]
