from django.conf import settings

# Those tests need settings of their own. test_site.py runs them in a child process.
collect_ignore = [] if settings.ROOT_URLCONF == "tests.hosts.site.urls" else ["site"]
