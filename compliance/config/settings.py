"""Everything that an operator sets comes from the environment; docs/deployment.md lists it."""

from datetime import timedelta
from os import environ
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
import django_stubs_ext
from csp.constants import NONE, SELF

from compliance.config import sign_in
from compliance.config.address import origin_of
from compliance.config.home import open_home, secret_key

django_stubs_ext.monkeypatch()

HOME = open_home()
SECRET_KEY = environ.get("COUNTERSIGN_SECRET_KEY") or secret_key(HOME)
SITE_URL = origin_of(environ.get("COUNTERSIGN_URL") or "http://127.0.0.1:8000")
REDIS_URL = environ.get("REDIS_URL", "")
MODEL = environ.get("COUNTERSIGN_MODEL", "")
LEASE_SECONDS = float(environ.get("COUNTERSIGN_LEASE_SECONDS") or 30)
FOLDERS = Path(environ["COUNTERSIGN_FOLDERS"]).expanduser().absolute() if environ.get("COUNTERSIGN_FOLDERS") else None
FOLDERS_QUIET_SECONDS = float(environ.get("COUNTERSIGN_FOLDERS_QUIET_SECONDS") or 10)
YES = ("1", "true", "yes")
WEBHOOKS_ALLOW_PRIVATE = environ.get("COUNTERSIGN_WEBHOOKS_ALLOW_PRIVATE", "").lower() in YES
MODEL_SHADOW = environ.get("COUNTERSIGN_MODEL_SHADOW", "").lower() in YES
MODEL_ALLOW_PRIVATE = environ.get("COUNTERSIGN_MODEL_ALLOW_PRIVATE", "").lower() in YES

# A wheel carries templates and static files inside the package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent.parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

INSTALLED_APPS = [
    "compliance",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "ninja",  # so that the API's docs page is served from here and not from a CDN
]
MIDDLEWARE = [
    "compliance.web.middleware.InCompany",
    "compliance.web.monitoring.health.Probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "compliance.web.sessions.TimeOut",  # in place of Django's SessionMiddleware
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "compliance.web.middleware.ViewerTimeZone",
    "compliance.web.middleware.RefuseNul",
]
ROOT_URLCONF = "compliance.config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "compliance.web.components",
                "compliance.web.tags",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.l10n",  # a long list turns it off, as it is slow and changes no id
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "compliance.web.shell.context",
                "compliance.web.settings.sign_in.ways_in",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # a handful of files, so there is no collectstatic step
TIME_ZONE = "UTC"
USE_I18N = False
FORMAT_MODULE_PATH = "compliance.config.formats"
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000

# Storage

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
database: dict[str, Any]
if environ.get("DATABASE_URL"):
    database = dict(dj_database_url.config(engine="compliance.config.postgresql"))
    # Attempts to reconnect grow ever further apart until they give up, and the next request starts them afresh.
    database.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 20, "timeout": 30, "reconnect_timeout": 5}
else:
    database = {
        "ENGINE": "compliance.config.sqlite",
        "NAME": HOME / "countersign.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "cached_statements": 512,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=10000; PRAGMA cache_size=-20000",
        },
        "TEST": {"NAME": HOME / "test.sqlite3"},
    }
DATABASES = {"default": database}
# Only sign-in rate limits are cached. They must be shared by every process and outlive a restart.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "countersign_cache"}}

# Work and push

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 2, "socket_timeout": 10} if REDIS_URL else {"polling_interval": 0.02}
)
if REDIS_URL.startswith("rediss:"):  # left to itself, Celery takes any certificate
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_IMPORTS = ["compliance.tasks.worker"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # a lost wake-up costs a second: the sweep finds the job
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 40  # the widths of the lanes in compliance.dispatch.jobs, and a few to spare
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CHANNEL_LAYERS = {
    "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
    if REDIS_URL
    else {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 2000}}
}

# Sign-in

AUTH_USER_MODEL = "compliance.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS: list[dict[str, Any]] = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "/sign-in/"  # the same for every company
LOGIN_REDIRECT_URL = "/"
SESSION_IDLE = sign_in.duration("COUNTERSIGN_IDLE_MINUTES", 60, timedelta(minutes=1))
SESSION_LONGEST = sign_in.duration("COUNTERSIGN_SESSION_HOURS", 12, timedelta(hours=1))
SESSION_COOKIE_AGE = int(SESSION_LONGEST.total_seconds())
ACCOUNT_ADAPTER = "compliance.web.settings.sign_in.InvitationOnly"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
SIGN_ON = sign_in.provider()
PASSWORDS = sign_in.passwords(SIGN_ON)
SOCIALACCOUNT_ADAPTER = "compliance.web.settings.sign_on.OperatorsProvider"
MFA_TOTP_ISSUER = "Countersign"
MFA_TOTP_TOLERANCE = 1  # a code typed as it changes still works
MFA_ALLOW_UNVERIFIED_EMAIL = True  # an administrator vouches for an address by inviting it

# Hardening

site = urlsplit(SITE_URL)
ALLOWED_HOSTS = [site.hostname or "", "127.0.0.1", "localhost"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = site.scheme == "https"
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if SECURE_SSL_REDIRECT else 0
SECURE_SSL_HOST = site.netloc  # a proxy may have put its own idea of the host in the request
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Email is off until a server is named: smtp://user:password@host:587 (STARTTLS), smtps://…, or smtp+plain://…

mail = urlsplit(environ.get("COUNTERSIGN_SMTP_URL", ""))
EMAIL_HOST = mail.hostname or ""
EMAIL_USE_TLS = mail.scheme == "smtp"
EMAIL_USE_SSL = mail.scheme == "smtps"
EMAIL_PORT = mail.port or {"smtp": 587, "smtps": 465}.get(mail.scheme, 25)
EMAIL_HOST_USER = unquote(mail.username or "")
EMAIL_HOST_PASSWORD = unquote(mail.password or "")
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = environ.get("COUNTERSIGN_EMAIL_FROM") or f"countersign@{site.hostname}"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"masked": {"()": "compliance.config.logs.MaskingFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "masked"}},
    "root": {"handlers": ["console"], "level": (environ.get("COUNTERSIGN_LOG_LEVEL") or "WARNING").upper()},
}
