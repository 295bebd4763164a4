from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("bookmarks/", include("tagsuggest.urls")),
    path("api/", include("tagsuggest.api.urls")),
    path("admin/", admin.site.urls),
]
