from django.db import models
from modelcluster.contrib.taggit import ClusterTaggableManager
from modelcluster.fields import ParentalKey
from modelcluster.models import ClusterableModel
from taggit.models import ItemBase, TagBase, TaggedItemBase
from wagtail import blocks
from wagtail.admin.panels import FieldPanel
from wagtail.fields import RichTextField, StreamField
from wagtail.models import DraftStateMixin, Page, RevisionMixin
from wagtail.snippets.models import register_snippet

from tagsuggest.wagtail_widgets import WagtailTagInput


class NewsTag(TaggedItemBase):
    content_object = ParentalKey("NewsPage", on_delete=models.CASCADE, related_name="tagged_items")


class NewsPage(Page):
    body = RichTextField(blank=True)
    tags = ClusterTaggableManager(through=NewsTag, blank=True)

    content_panels = [*Page.content_panels, "body", FieldPanel("tags", widget=WagtailTagInput("news.newspage"))]


class LiveReport(NewsPage):
    """Registered only through its parent."""

    place = models.CharField(max_length=100)


class Desk(TagBase):
    free_tagging = False


class BriefDesk(ItemBase):
    tag = models.ForeignKey(Desk, models.CASCADE, related_name="briefs")
    content_object = ParentalKey("Brief", on_delete=models.CASCADE, related_name="desk_items")


@register_snippet
class Brief(DraftStateMixin, RevisionMixin, ClusterableModel):
    summary = models.CharField(max_length=200)
    content = StreamField([("text", blocks.RichTextBlock())], blank=True)
    desks = ClusterTaggableManager(through=BriefDesk, blank=True)

    panels = ["summary", "content", FieldPanel("desks", widget=WagtailTagInput("news.brief"))]

    def __str__(self):
        return self.summary
