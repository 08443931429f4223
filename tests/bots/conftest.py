import pytest

from compliance.models import Role, User
from tests.bots.office import usual_reply
from tests.model_server import ModelServer


@pytest.fixture
def reviewer(transactional_db):
    """Jobs give their connections back as they go, so these tests cannot run inside one transaction."""
    return User.objects.create(email="rita@example.com", name="Rita", role=Role.REVIEWER)


@pytest.fixture
def model(settings, monkeypatch):
    """The configured model. Triage doubts nothing and any other call gets a plain answer, unless a test says more."""
    with ModelServer(otherwise=usual_reply) as server:
        settings.MODEL = "openai/scripted"
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server
