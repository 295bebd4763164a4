"""The least settings with which the Django stubs can inspect the app's models."""

INSTALLED_APPS = ["django.contrib.admin", "django.contrib.auth", "django.contrib.contenttypes", "tagsuggest"]
