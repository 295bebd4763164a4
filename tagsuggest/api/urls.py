from django.urls import path

from tagsuggest.api import blocks, suggestions

app_name = "tagsuggest-api"

urlpatterns = [
    path("suggest/", suggestions.Suggest.as_view(), name="suggest"),
    path("suggest/batch/", suggestions.SuggestBatch.as_view(), name="batch"),
    path("complete/", suggestions.Complete.as_view(), name="complete"),
    path("block/", blocks.Block.as_view(), name="block"),
]
