"""The bookmark pages. The widget on them also needs `tagsuggest.api.urls`."""

from django.urls import path

from tagsuggest.views import backlog, browsing, cleanup, editing, review, transfer

app_name = "tagsuggest"
urlpatterns = [
    path("", browsing.bookmark_list, name="list"),
    path("add/", editing.add, name="add"),
    path("lookup/", editing.lookup, name="lookup"),
    path("bookmarklet/", browsing.bookmarklet, name="bookmarklet"),
    path("import/", transfer.transfer, name="transfer"),
    path("export.<str:extension>", transfer.download, name="download"),
    path("backlog/", backlog.overview, name="backlog"),
    path("backlog/preview/", backlog.preview, name="backlog-preview"),
    path("backlog/apply/", backlog.apply, name="backlog-apply"),
    path("backlog/<int:pk>/", backlog.batch_page, name="batch"),
    path("backlog/review/", review.review_page, name="review"),
    path("backlog/confirm/", review.review_page, {"confirming": True}, name="confirm"),
    path("backlog/bring-back/", review.bring_back, name="bring-back"),
    path("tags/duplicates/", cleanup.duplicates, name="duplicates"),
    path("tags/duplicates/reconsider/", cleanup.reconsider, name="reconsider"),
    path("tags/merges/", cleanup.merges, name="merges"),
    path("tags/merges/<int:pk>/undo/", cleanup.undo_merge, name="undo-merge"),
    path("tags/rules/", cleanup.rule_list, name="rules"),
    path("tags/rules/<int:pk>/remove/", cleanup.remove_rule, name="remove-rule"),
    path("<int:pk>/", browsing.detail, name="detail"),
    path("<int:pk>/edit/", editing.edit, name="edit"),
    path("<int:pk>/delete/", editing.delete, name="delete"),
]
