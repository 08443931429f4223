"""The model that the operator has configured."""

from contextlib import AbstractAsyncContextManager
from os import environ
from typing import Any

from django.conf import settings

import agents

OPTIONS = {
    "timeout": "COUNTERSIGN_MODEL_TIMEOUT",
    "temperature": "COUNTERSIGN_MODEL_TEMPERATURE",
    "max_completion_tokens": "COUNTERSIGN_MODEL_MAX_TOKENS",
}


def connect() -> AbstractAsyncContextManager[agents.Model]:
    """Raises ModelError when the settings are wrong."""
    if not settings.MODEL:
        raise agents.ModelError("No model is configured. Set COUNTERSIGN_MODEL, such as openai/gpt-4o-mini.")
    options: dict[str, Any] = {option: _number(name) for option, name in OPTIONS.items() if environ.get(name)}
    return agents.connect(settings.MODEL, **options)


def _number(name: str) -> float:
    try:
        return int(environ[name]) if environ[name].isdecimal() else float(environ[name])
    except ValueError:
        raise agents.ModelError(f"{name} must be a number, and it is “{environ[name]}”.") from None
