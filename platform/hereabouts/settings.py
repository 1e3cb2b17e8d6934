"""Every setting comes from the environment; docs/settings.md lists them. Importing this starts and writes nothing."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext

from hereabouts import environment as env
from hereabouts.embedded.folder import DataFolder
from hereabouts.machine import usable_cores
from hereabouts.packages import package_folder

# Lets annotations such as ModelAdmin[Listing] run.
django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).resolve().parent

# The site

DEMO = env.switch("HEREABOUTS_DEMO", False)
HOME = Path(env.text("HEREABOUTS_HOME", "~/.local/share/hereabouts")).expanduser().resolve()
if DEMO:
    HOME /= "demo"
DATA_FOLDER = DataFolder(HOME)

SITE_URL = env.site_url("HEREABOUTS_URL", "http://127.0.0.1:8000")
SITE_NAME = env.text("HEREABOUTS_NAME", "Hereabouts")
WEATHER = env.choice("HEREABOUTS_WEATHER", "off", "met-norway")
TILES = env.tiles("HEREABOUTS_TILES", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")
WEATHER_URL = env.site_url("HEREABOUTS_WEATHER_URL", "https://api.met.no")
PUSH_SERVICE = env.site_url("HEREABOUTS_PUSH_SERVICE", "")
ASK_CONSENT = env.switch("HEREABOUTS_ASK_CONSENT", True)
RETENTION_DAYS = env.number("HEREABOUTS_RETENTION_DAYS", 395)
TIME_ZONE = env.time_zone("HEREABOUTS_TIME_ZONE")
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English")]

# Processes

TRAINING_THREADS = env.number("HEREABOUTS_TRAINING_THREADS", usable_cores())
TRAINING_OPTIONS = {"dual_lstm_size": env.choice("HEREABOUTS_DUAL_LSTM_SIZE", "small", "paper")}
WEB_WORKERS = env.number("HEREABOUTS_WEB_WORKERS", min(usable_cores(), 8))
WEB_THREADS = env.number("HEREABOUTS_WEB_THREADS", 2)

# Database, broker and mail. The demo ignores outside servers, so that generated data never reaches real ones.

outside_database = {} if DEMO else env.database("DATABASE_URL")
outside_redis = "" if DEMO else env.redis_url("REDIS_URL")
mail_server = {} if DEMO else env.email("EMAIL_URL")

EMBEDDED_SERVERS = [
    name for name, outside in [("postgres", outside_database), ("valkey", outside_redis)] if not outside
]

database = outside_database or {"HOST": str(DATA_FOLDER.sockets), "PORT": 5432, "USER": "postgres", "NAME": "postgres"}
DATABASES = {
    "default": database
    | {
        "ENGINE": "django.db.backends.postgresql",
        "CONN_MAX_AGE": None,
        "OPTIONS": {"connect_timeout": 5} | database.get("OPTIONS", {}),
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = outside_redis or f"unix://{DATA_FOLDER.valkey_socket}"
CACHES = {
    "default": {
        "BACKEND": "hereabouts.cache.ResilientCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "cache",
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    }
}

CELERY_BROKER_URL = outside_redis or f"redis+socket://{DATA_FOLDER.valkey_socket}"
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_ROUTES = {"*.train*": {"queue": "training"}}
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# A task that a killed worker held is delivered again after the visibility timeout.
CELERY_BROKER_TRANSPORT_OPTIONS = {"visibility_timeout": 300, "socket_connect_timeout": 1, "max_retries": 0}
CELERY_TIMEZONE = TIME_ZONE
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    "alerts": {"task": "listings.tasks.send_alerts", "schedule": 3600, "options": {"expires": 3600}},
    "enquiries": {"task": "listings.tasks.mail_enquiries", "schedule": 300, "options": {"expires": 300}},
    "estimates": {"task": "listings.tasks.value_listings", "schedule": 60, "options": {"expires": 60}},
    "training": {"task": "recommender.tasks.queue_due_training", "schedule": 3600, "options": {"expires": 3600}},
    "first models": {"task": "recommender.tasks.queue_first_training", "schedule": 60, "options": {"expires": 60}},
    "lost runs": {"task": "recommender.tasks.resend_lost_runs", "schedule": 60, "options": {"expires": 60}},
    "roll-ups": {"task": "recommender.tasks.roll_up", "schedule": 600, "options": {"expires": 600}},
    "images": {"task": "foundation.images.forget_unused_images", "schedule": 21600, "options": {"expires": 21600}},
    "heartbeat": {"task": "hereabouts.tasks.heartbeat", "schedule": 60, "options": {"expires": 60}},
    "retention": {"task": "recommender.tasks.prune", "schedule": 3600, "options": {"expires": 3600}},
    "feeds": {"task": "foundation.imports.runs.fetch_due_feeds", "schedule": 300, "options": {"expires": 300}},
    "suggestions": {"task": "tourism.tasks.queue_suggestions", "schedule": 600, "options": {"expires": 600}},
    "weather": {"task": "tourism.tasks.refresh_weather", "schedule": 600, "options": {"expires": 600}},
}

# Without a mail server nothing is sent, and pages that need one can say so.
EMAIL_CONFIGURED = bool(mail_server)
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
globals().update(mail_server)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.text("HEREABOUTS_EMAIL_FROM", f"noreply@{urlsplit(SITE_URL).hostname}")

# Security

DEBUG = env.switch("HEREABOUTS_DEBUG", False)
# Unless one is given, commands replace this with the key that the site keeps in its database.
SECRET_KEY = env.secret("SECRET_KEY") or secrets.token_urlsafe(50)
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
FEED_HOSTS = env.text("HEREABOUTS_FEED_HOSTS").lower().replace(",", " ").split()
METRICS_TOKEN = env.text("HEREABOUTS_METRICS_TOKEN")

# A public address in https means that a proxy ends TLS in front of the site.
https = SITE_URL.startswith("https://")
PROXIES = env.number("HEREABOUTS_PROXIES", int(https), least=0)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = https
if https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These two ask to force HTTPS on every subdomain, which is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# OpenStreetMap's tile servers refuse requests that carry no referrer.
SECURE_REFERRER_POLICY = "strict-origin-when-cross-origin"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# The relevance grid posts 18 fields for each class.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"

# Django

INSTALLED_APPS = [
    "hereabouts",
    "unfold",
    "unfold.contrib.filters",
    "unfold.contrib.forms",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "foundation",
    "recommender",
    "tourism",
    "listings",
]

MIDDLEWARE = [
    "hereabouts.web.middleware.front_door",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "hereabouts.web.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "recommender.consent.middleware",
]

ROOT_URLCONF = "hereabouts.urls"
WSGI_APPLICATION = "hereabouts.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside this package, and a checkout has them at its top.
        "DIRS": [PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1] / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "foundation.site.template_context",
            ],
            "builtins": ["foundation.templatetags.site", "recommender.templatetags.visitors"],
        },
    }
]

# Files are served from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "hereabouts.web.static.VersionedStorage"},
}
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 24 * 3600
# django-leaflet is here for its copy of Leaflet only: as an installed app it needs GDAL.
STATICFILES_DIRS = [("leaflet", package_folder("leaflet") / "static" / "leaflet")]

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["foundation.api.access.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["foundation.api.access.HasScope"],
    "DEFAULT_THROTTLE_CLASSES": ["foundation.api.access.KeyRate"],
    "DEFAULT_PARSER_CLASSES": ["foundation.api.formats.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["foundation.api.formats.Renderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "foundation.api.formats.OneFormat",
    "DEFAULT_SCHEMA_CLASS": "foundation.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "foundation.api.errors.handle",
}

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Hereabouts API",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None, "defaultModelsExpandDepth": 0},
    "DESCRIPTION": "Homes, places, recommendations and price estimates. Press Authorize and paste a key to try a call.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "POSTPROCESSING_HOOKS": [],
}

UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "hereabouts.admin.theme.site_name",
    "SITE_HEADER": "hereabouts.admin.theme.site_name",
    "SITE_SYMBOL": "explore",
    "SITE_FAVICONS": [{"rel": "icon", "href": "hereabouts.admin.theme.favicon"}],
    "THEME": "light",
    "BORDER_RADIUS": "8px",
    "STYLES": ["hereabouts.admin.theme.brand_colour", "hereabouts.admin.theme.stylesheet"],
    "SCRIPTS": ["hereabouts.admin.theme.script"],
    "DASHBOARD_CALLBACK": "hereabouts.admin.dashboard.context_for",
    "SIDEBAR": {"navigation": "hereabouts.admin.sidebar.navigation"},
}

log_layout = env.choice("HEREABOUTS_LOG_FORMAT", *(["text", "json"] if os.isatty(2) else ["json", "text"]))
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"scrubbed": {"()": "hereabouts.logs.Formatter", "layout": log_layout}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "scrubbed"}},
    "root": {"handlers": ["console"], "level": env.choice("HEREABOUTS_LOG_LEVEL", "warning", "info", "error").upper()},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}
