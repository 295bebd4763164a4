import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tagsuggest.models.base


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Part",
            fields=[
                ("checksum", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("format_version", models.PositiveSmallIntegerField()),
                ("size", models.BigIntegerField()),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", tagsuggest.models.base.ScopeField(default="default", max_length=100)),
                (
                    "source",
                    models.BigIntegerField(
                        editable=False,
                        help_text="A hash of the scope and either the host's object or the owner and URL.",
                        unique=True,
                    ),
                ),
                (
                    "object_id",
                    models.CharField(blank=True, editable=False, help_text="Set for a host's object.", max_length=255),
                ),
                ("url", models.TextField(blank=True, verbose_name="URL")),
                ("title", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("notes", models.TextField(blank=True, help_text="Private, even on a public post.")),
                ("public", models.BooleanField(default=False)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("modified", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "digest",
                    models.BinaryField(
                        default=b"", help_text="A cache of the post as the index holds it. May be empty."
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tagsuggest_posts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Resource",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("key", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("key", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", tagsuggest.models.base.ScopeField(default="default", max_length=100)),
                ("threshold", models.FloatField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("applying", "Applying"),
                            ("applied", "Applied"),
                            ("undoing", "Undoing"),
                            ("undone", "Undone"),
                            ("confirming", "Confirming"),
                            ("confirmed", "Confirmed"),
                        ],
                        default="applying",
                        max_length=10,
                    ),
                ),
                (
                    "cursor",
                    models.BigIntegerField(default=0, help_text="The pass has yet to see the posts with lower ids."),
                ),
                ("total", models.PositiveIntegerField(default=0, help_text="Posts in this pass.")),
                ("done", models.PositiveIntegerField(default=0)),
                ("posts_tagged", models.PositiveIntegerField(default=0)),
                ("tags_applied", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for a batch over all of a host's objects.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tagsuggest_batches",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", tagsuggest.models.base.ScopeField(default="default", max_length=100)),
                (
                    "token",
                    models.BigIntegerField(
                        help_text="Random, since ids can commit out of order, roll back and be reused."
                    ),
                ),
                ("source", models.BigIntegerField()),
                ("owner", models.BigIntegerField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["scope", "id", "token"], name="tagsuggest_change_scope")],
            },
        ),
        migrations.CreateModel(
            name="DailyPicks",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", tagsuggest.models.base.ScopeField(default="default", max_length=100)),
                ("day", models.DateField()),
                ("shown", models.BigIntegerField(default=0)),
                ("picked", models.BigIntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("scope", "day"), name="tagsuggest_one_day")],
            },
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spelling", models.CharField(max_length=200)),
                ("target", models.CharField(max_length=200)),
                ("post_count", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tagsuggest_merges",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Skip",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="skip",
                        serialize=False,
                        to="tagsuggest.post",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="MergedLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spelling", models.CharField(max_length=200)),
                ("position", models.PositiveSmallIntegerField()),
                ("hidden", models.BooleanField()),
                ("chosen", models.BooleanField()),
                (
                    "had_target",
                    models.BooleanField(help_text="The post had both tags, so undoing leaves the target on it."),
                ),
                (
                    "merge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links", to="tagsuggest.merge"
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="merged_links", to="tagsuggest.post"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spelling", models.CharField(max_length=200)),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="proposals",
                        to="tagsuggest.batch",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="proposals", to="tagsuggest.post"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="post",
            name="resource",
            field=models.ForeignKey(
                db_constraint=False,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="posts",
                to="tagsuggest.resource",
            ),
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("wanted", "Wanted"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        default="wanted",
                        max_length=10,
                    ),
                ),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("scope", tagsuggest.models.base.ScopeField(default="default", max_length=100)),
                (
                    "is_open",
                    models.BooleanField(default=True, help_text="Null once it has ended, never false.", null=True),
                ),
                ("index_only", models.BooleanField(default=False)),
                ("options", models.JSONField(default=dict)),
                ("reason", models.CharField(max_length=200)),
                ("requested", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "permissions": [("retrain", "Can retrain and restore models")],
                "default_permissions": ("view",),
                "constraints": [
                    models.UniqueConstraint(fields=("scope", "state", "is_open"), name="tagsuggest_one_open_run")
                ],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", tagsuggest.models.base.ScopeField(default="default", max_length=100)),
                ("number", models.PositiveIntegerField()),
                ("parts", models.JSONField(default=dict, help_text="Each part's name and checksum.")),
                ("info", models.JSONField(default=dict, help_text="What training recorded about the models.")),
                (
                    "changes",
                    models.BigIntegerField(
                        default=0, help_text="How many changes all indexes so far took out of the log."
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name": "version",
                "constraints": [models.UniqueConstraint(fields=("scope", "number"), name="tagsuggest_one_snapshot")],
            },
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("wanted", "Wanted"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        default="wanted",
                        max_length=10,
                    ),
                ),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("name", models.CharField(max_length=50)),
                (
                    "phase",
                    models.PositiveSmallIntegerField(
                        help_text="A stage starts when those of every earlier phase are done."
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(default=0, help_text="Only the latest attempt may write."),
                ),
                ("machine", models.CharField(blank=True, max_length=255)),
                ("process", models.PositiveIntegerField(default=0)),
                (
                    "lease_until",
                    models.FloatField(default=0, help_text="In Unix seconds, which no time zone can shift."),
                ),
                (
                    "reused",
                    models.BooleanField(default=False, help_text="Nothing had changed, so the serving result stands."),
                ),
                ("part", models.CharField(blank=True, max_length=32)),
                ("info", models.JSONField(default=dict)),
                ("note", models.TextField(blank=True)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stages",
                        to="tagsuggest.run",
                    ),
                ),
            ],
            options={
                "ordering": ["phase", "pk"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="PostTag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spelling", models.CharField(max_length=200)),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("hidden", models.BooleanField(default=False, help_text="Private, even on a public post.")),
                (
                    "chosen",
                    models.BooleanField(
                        default=True, help_text="A person chose it. Nothing is learned from the others."
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="tagsuggest.post",
                    ),
                ),
                (
                    "tag",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="tagsuggest.tag",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="TagNeighbour",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", tagsuggest.models.base.ScopeField(default="default", max_length=100)),
                ("resources", models.PositiveIntegerField(help_text="How many resources have both tags.")),
                (
                    "neighbour",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tagsuggest.tag",
                    ),
                ),
                (
                    "tag",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="neighbours",
                        to="tagsuggest.tag",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="TagRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", tagsuggest.models.base.ScopeField(default="default", max_length=100)),
                ("spelling", models.CharField(max_length=200, verbose_name="tag")),
                ("replacement", models.CharField(blank=True, help_text="Suggested in its place.", max_length=200)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for a rule that holds for everyone.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tagsuggest_rules",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="merge",
            name="alias",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="merge", to="tagsuggest.tagrule"
            ),
        ),
        migrations.CreateModel(
            name="Vector",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", tagsuggest.models.base.ScopeField(default="default", max_length=100)),
                ("key", models.BigIntegerField(help_text="A post's source, or a tag's id.")),
                ("is_tag", models.BooleanField()),
                ("encoder", models.CharField(help_text="The checksum of the encoder's files.", max_length=32)),
                ("text_hash", models.BigIntegerField()),
                ("data", models.BinaryField()),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="DistinctPair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lower_tag", models.BigIntegerField()),
                ("higher_tag", models.BigIntegerField()),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tagsuggest_distinct_pairs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "lower_tag", "higher_tag"), name="tagsuggest_one_pair")
                ],
            },
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
                (
                    "part",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="tagsuggest.part",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("part", "number"), name="tagsuggest_one_chunk")],
            },
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["owner", "scope", "created"], name="tagsuggest_post_owner"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["scope", "public"], name="tagsuggest_post_scope"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["object_id"], name="tagsuggest_post_object"),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.UniqueConstraint(fields=("run", "name"), name="tagsuggest_one_stage"),
        ),
        migrations.AddConstraint(
            model_name="posttag",
            constraint=models.UniqueConstraint(fields=("post", "tag"), name="tagsuggest_one_link"),
        ),
        migrations.AddConstraint(
            model_name="tagneighbour",
            constraint=models.UniqueConstraint(fields=("scope", "tag", "neighbour"), name="tagsuggest_one_neighbour"),
        ),
    ]
