"""The bookmark pages. The widget on them also needs `tagsuggest.api.urls`."""

from django.urls import path

from tagsuggest.views import browsing, editing, transfer

app_name = "tagsuggest"
urlpatterns = [
    path("", browsing.bookmark_list, name="list"),
    path("add/", editing.add, name="add"),
    path("lookup/", editing.lookup, name="lookup"),
    path("bookmarklet/", browsing.bookmarklet, name="bookmarklet"),
    path("import/", transfer.transfer, name="transfer"),
    path("export.<str:extension>", transfer.download, name="download"),
    path("<int:pk>/", browsing.detail, name="detail"),
    path("<int:pk>/edit/", editing.edit, name="edit"),
    path("<int:pk>/delete/", editing.delete, name="delete"),
]
