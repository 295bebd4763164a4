from django import template
from django.urls import reverse
from django.utils.http import urlencode

register = template.Library()

_TABS = {
    "Status": "status",
    "Runs": "run_changelist",
    "Versions": "snapshot_changelist",
    "Topics": "topics",
    "Try it": "compare",
}


@register.simple_tag(takes_context=True)
def training_tabs(context: template.RequestContext) -> list[tuple[str, str, bool]]:
    """Each tab's label, its address with the page's scope, and whether it holds this page."""
    request, scope = context.request, context.get("scope")
    here = getattr(request.resolver_match, "url_name", "").removeprefix("tagsuggest_").partition("_")[0]
    tabs = []
    for label, name in _TABS.items():
        address = reverse(f"admin:tagsuggest_{name}", current_app=getattr(request, "current_app", None))
        query = f"?{urlencode({'scope': scope})}" if scope and not name.endswith("changelist") else ""
        tabs.append((label, address + query, name.partition("_")[0] == here))
    return tabs
