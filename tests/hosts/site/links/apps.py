from django.apps import AppConfig
from django.db.models.signals import post_save

import tagsuggest


class LinksConfig(AppConfig):
    name = "tests.hosts.site.links"

    def ready(self):
        from tagsuggest import hosts

        from .models import Link, Profile

        tagsuggest.register(
            Link,
            tags="labels",
            title="title",
            url="url",
            owner="owner",
            public=lambda link: link.shared and link.owner.profile.sharing,
            queryset=Link.objects.select_related("owner__profile"),
        )

        def profile_saved(instance, **kwargs):
            hosts.refresh(Link.objects.filter(owner=instance.user, shared=True))

        post_save.connect(profile_saved, sender=Profile, weak=False)
