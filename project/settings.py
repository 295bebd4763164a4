import os
from pathlib import Path

from django.core.management.utils import get_random_secret_key

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = Path(os.environ.get("DEMO_DIR", BASE_DIR / ".demo"))
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

_key_file = DATA_DIR / "secret_key"
if not _key_file.exists():
    _key_file.write_text(get_random_secret_key())
SECRET_KEY = _key_file.read_text()

DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]

INSTALLED_APPS = [
    "project",
    "tagsuggest",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "project.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "db.sqlite3",
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"},
    },
}

# With DEBUG off, Django would only mail its errors.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler", "level": "WARNING"}},
    "root": {"handlers": ["console"]},
}

ROOT_URLCONF = "project.urls"
WSGI_APPLICATION = "project.wsgi.application"
STATIC_URL = "/static/"
TIME_ZONE = "UTC"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "tagsuggest:list"
LOGOUT_REDIRECT_URL = "login"

TAGSUGGEST: dict[str, object] = {
    "FETCH_PAGES": True,
}

# `make demo-celery` names a broker. Without one, the admin retrains in a child process.
if broker := os.environ.get("DEMO_BROKER_URL"):
    TAGSUGGEST["RUNNER"] = "celery"
    CELERY_BROKER_URL = broker
    CELERY_IMPORTS = ["tagsuggest.training.tasks"]
    CELERY_BEAT_SCHEDULE = {"tagsuggest": {"task": "tagsuggest.collect", "schedule": 5}}
    CELERY_BEAT_SCHEDULE_FILENAME = str(DATA_DIR / "beat")
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1  # so that a busy worker leaves stages to the others
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 10, "socket_connect_timeout": 10}
