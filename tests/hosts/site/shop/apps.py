from django.apps import AppConfig

import tagsuggest


class ShopConfig(AppConfig):
    name = "tests.hosts.site.shop"

    def ready(self):
        from .models import Product, Ticket

        tagsuggest.register(Product, tags="categories", title="name", new_tags=False)
        tagsuggest.register(
            Ticket,
            tags=lambda ticket: ticket.keywords.split(","),
            title="subject",
            scope=lambda ticket: f"team-{ticket.team_id}",
        )
