"""The admin. Django imports it at start-up, so its views import what loads NumPy only when they are asked for."""

from django.contrib import admin

from tagsuggest.admin.posts import PostAdmin, ResourceAdmin, TagAdmin
from tagsuggest.admin.rules import TagRuleAdmin
from tagsuggest.admin.runs import RunAdmin
from tagsuggest.admin.versions import VersionAdmin
from tagsuggest.models import Post, Resource, Run, Snapshot, Tag, TagRule

admin.site.register(Post, PostAdmin)
admin.site.register(Tag, TagAdmin)
admin.site.register(Resource, ResourceAdmin)
admin.site.register(TagRule, TagRuleAdmin)
admin.site.register(Run, RunAdmin)
admin.site.register(Snapshot, VersionAdmin)
