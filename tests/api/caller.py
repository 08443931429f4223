from django.test import Client

from compliance.actions import tokens

ROOT = "/api/v1"


class Caller:
    """A program with one of a person's tokens."""

    def __init__(self, owner, role=None):
        self.secret = tokens.issue("ERP", role or owner.role, by=owner)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def get(self, path, **query):
        return self.client.get(ROOT + path, query)

    def post(self, path, body, **headers):
        return self.client.post(ROOT + path, body, content_type="application/json", headers=headers)

    def submit(self, *payments, key=""):
        return self.post("/batches/json", {"payments": payments}, **({"Idempotency-Key": key} if key else {}))

    def every(self, path, **query):
        after = 0
        while after is not None:
            page = self.get(path, after=after, **query).json()
            yield from page["items"]
            after = page["next"]


def refusal(response):
    return response.status_code, response.json()["code"]
