from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, call_command
from django.utils.crypto import salted_hmac

from tagsuggest.models import Post

SAMPLES = Path(__file__).parents[2] / "samples" / "bookmarks.jsonl"


class Command(BaseCommand):
    help = "Prepares the example site's database, with sample bookmarks or your own, and says how to sign in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="a bookmark export to load instead of the samples")

    def handle(self, *args: str, file: Path | None, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        name = "me" if file else "demo"
        if file:
            call_command("tagsuggest_import", str(file.expanduser()), user=name)
        elif not Post.objects.filter(owner__username=name).exists():
            self.stdout.write("Loading the model-written sample bookmarks.")
            call_command("tagsuggest_import", str(SAMPLES), public=True)

        # Drawn from this checkout's random secret key: the same at every start, and different for everyone.
        password = salted_hmac("demo password", name, algorithm="sha256").hexdigest()[:16]
        user, _ = User.objects.update_or_create(username=name, defaults={"is_staff": True, "is_superuser": True})
        if not user.has_usable_password() or not user.password:
            user.set_password(password)
            user.save()
        shown = password if user.check_password(password) else "the one that you set"
        self.stdout.write(self.style.SUCCESS(f"\nSign in as: {name}\nPassword:   {shown}\n"))
