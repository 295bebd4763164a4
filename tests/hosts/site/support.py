from django.contrib.auth.models import Permission
from django.test import Client
from django.urls import reverse

from tagsuggest.models import Post


def post_of(instance, scope=None):
    posts = Post.objects.filter(scope=scope or instance._meta.label_lower)
    return posts.filter(object_id__endswith=f":{instance.pk}").first()


def mirrored_tags(instance, scope=None):
    return [link.spelling for link in post_of(instance, scope).links.all()]


def permit(user, *codenames):
    user.user_permissions.add(*Permission.objects.filter(codename__in=codenames))
    return type(user).objects.get(pk=user.pk)  # without the cached permissions


def ask(user, endpoint="suggest", **body):
    client = Client()
    client.force_login(user)
    return client.post(reverse(f"tagsuggest-api:{endpoint}"), body, "application/json")


def offered(user, endpoint="suggest", **body):
    return [found["tag"] for found in ask(user, endpoint, min_score=0, **body).json()["suggestions"]]
