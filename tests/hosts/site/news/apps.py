from django.apps import AppConfig

import tagsuggest


class NewsConfig(AppConfig):
    name = "tests.hosts.site.news"

    def ready(self):
        from .models import Brief, NewsPage

        tagsuggest.register(NewsPage, tags="tags", title="title", description="body")
        tagsuggest.register(Brief, tags="desks", title="summary", description="content", new_tags=False)
