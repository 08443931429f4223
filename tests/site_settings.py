"""The real settings, for the processes that tests start, but with a password hash that takes no time."""

from django.conf import global_settings

from compliance.config.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *global_settings.PASSWORD_HASHERS]
