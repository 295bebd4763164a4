from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("tagsuggest/", include("tagsuggest.api.urls")),
    path("v1/", include("tagsuggest.api.pinboard")),
    path("admin/", admin.site.urls),
    path("cms/", include("wagtail.admin.urls")),
    path("", include("wagtail.urls")),
]
