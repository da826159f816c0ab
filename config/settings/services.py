"""The database, the broker and mail."""

from typing import Any
from urllib.parse import urlsplit

import environ

from config.runtime import postgres
from config.runtime.errors import StartupError
from config.runtime.home import Home
from config.settings import environment
from config.settings.product import ONRECORD_BASE_URL

# How long a request waits for a connection before it is answered with 503.
DATABASE_WAIT_SECONDS = 2


def _database(home: Home) -> dict[str, Any]:
    url = environment.text("DATABASE_URL")
    if not url:
        database = {
            "NAME": postgres.DATABASE,
            "USER": postgres.ROLE,
            "HOST": str(home.database_sockets),
            "PORT": 5432,
        }
    elif urlsplit(url).scheme in ("postgres", "postgresql"):
        database = environ.Env.db_url_config(url)
    else:
        raise StartupError("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE.")
    pool = {
        "min_size": 1,
        "max_size": environment.number("ONRECORD_DATABASE_CONNECTIONS", 16),
        "timeout": DATABASE_WAIT_SECONDS,
        # The pool's pauses between attempts double. Giving up early lets the next request try at once.
        "reconnect_timeout": DATABASE_WAIT_SECONDS,
    }
    options = {"connect_timeout": DATABASE_WAIT_SECONDS, "pool": pool, **database.get("OPTIONS", {})}
    return {
        **database,
        "ENGINE": "django.db.backends.postgresql",
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": options,
    }


def _redis_url(home: Home) -> str:
    url = environment.text("REDIS_URL", f"unix://{home.broker_socket}")
    if urlsplit(url).scheme not in ("redis", "rediss", "unix"):
        raise StartupError("REDIS_URL must look like redis://HOST:PORT/0, rediss://HOST or unix:///PATH.")
    return url


def _mail() -> dict[str, Any]:
    url = environment.text("EMAIL_URL")
    if url and urlsplit(url).scheme not in environ.Env.EMAIL_SCHEMES:
        raise StartupError("EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587.")
    return dict(environ.Env.email_url_config(url or "dummymail://"))


_home = Home.from_environment()

ONRECORD_EMBEDDED = tuple(
    service
    for service, variable in (("postgres", "DATABASE_URL"), ("valkey", "REDIS_URL"))
    if not environment.text(variable)
)
DATABASES = {"default": _database(_home)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = _redis_url(_home)

_email = _mail()
ONRECORD_MAIL_ENABLED = bool(environment.text("EMAIL_URL"))
EMAIL_BACKEND = _email["EMAIL_BACKEND"]
EMAIL_HOST = _email["EMAIL_HOST"]
EMAIL_PORT = _email["EMAIL_PORT"] or 25
EMAIL_HOST_USER = _email["EMAIL_HOST_USER"]
EMAIL_HOST_PASSWORD = _email["EMAIL_HOST_PASSWORD"]
EMAIL_FILE_PATH = _email["EMAIL_FILE_PATH"]
EMAIL_USE_TLS = _email.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _email.get("EMAIL_USE_SSL", False)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.text(
    "EMAIL_FROM", f"OnRecord <onrecord@{urlsplit(ONRECORD_BASE_URL).hostname}>"
)
