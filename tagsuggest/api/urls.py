from django.urls import path

from tagsuggest.api import blocks, picks, posts, preview, related, runs, schema, suggestions

app_name = "tagsuggest-api"

urlpatterns = [
    path("suggest/", suggestions.Suggest.as_view(), name="suggest"),
    path("suggest/batch/", suggestions.SuggestBatch.as_view(), name="batch"),
    path("complete/", suggestions.Complete.as_view(), name="complete"),
    path("posts/", posts.Posts.as_view(), name="posts"),
    path("posts/<int:pk>/", posts.OnePost.as_view(), name="post"),
    path("related/", related.RelatedPosts.as_view(), name="related"),
    path("related/tags/", related.RelatedTags.as_view(), name="related-tags"),
    path("topics/", related.Topics.as_view(), name="topics"),
    path("runs/", runs.Runs.as_view(), name="runs"),
    path("runs/<int:pk>/", runs.OneRun.as_view(), name="run"),
    path("openapi.yaml", schema.Schema.as_view(), name="schema"),
    path("picks/", picks.Picks.as_view(), name="picks"),
    path("block/", blocks.Block.as_view(), name="block"),
    path("preview/", preview.PreviewPage.as_view(), name="preview"),
]
