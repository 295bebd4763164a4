from django.apps import AppConfig

import tagsuggest


class BlogConfig(AppConfig):
    name = "tests.hosts.site.blog"

    def ready(self):
        from .models import Article

        tagsuggest.register(Article, tags="tags", title="headline", description="body")
