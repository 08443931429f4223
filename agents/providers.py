"""From a "provider/model" name and the usual environment variables to a model."""

import os
from typing import TYPE_CHECKING, Any

from agents.model import ModelError

if TYPE_CHECKING:
    from agents.openai_model import OpenAIModel

NO_KEY = "none"  # the SDK insists on a key, and local servers ignore it


def connect(name: str, **options: Any) -> "OpenAIModel":
    """Options are `OpenAIModel`'s: `timeout`, `retries`, and request parameters such as `temperature`."""
    from agents.openai_model import OpenAIModel

    provider, _, model = name.partition("/")
    if provider not in PROVIDERS or not model:
        raise ModelError(f'"{name}" is not provider/model. The providers are {", ".join(PROVIDERS)}.')
    base_url, api_key = PROVIDERS[provider]()
    if not base_url.startswith(("http://", "https://")):
        raise ModelError(f"The model's address must start with http:// or https://, and it is {base_url}.")
    return OpenAIModel(model, base_url=base_url, api_key=api_key, **options)


def _openai() -> tuple[str, str]:
    if base_url := os.environ.get("OPENAI_BASE_URL"):
        return base_url, os.environ.get("OPENAI_API_KEY") or NO_KEY
    return "https://api.openai.com/v1", _required("OPENAI_API_KEY")


def _azure() -> tuple[str, str]:
    return f"{_required('AZURE_OPENAI_ENDPOINT').rstrip('/')}/openai/v1", _required("AZURE_OPENAI_API_KEY")


def _ollama() -> tuple[str, str]:
    return os.environ.get("OLLAMA_BASE_URL") or "http://127.0.0.1:11434/v1", os.environ.get("OLLAMA_API_KEY") or NO_KEY


def _required(variable: str) -> str:
    if not (value := os.environ.get(variable)):
        raise ModelError(f"{variable} is not set.")
    return value


PROVIDERS = {"openai": _openai, "azure": _azure, "ollama": _ollama}
