"""What callers send. Whatever passes here can be stored by either database."""

import json
from decimal import Decimal
from typing import Annotated, Any

from django.http import HttpRequest
from ninja.parser import Parser
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

WITHOUT_NUL = r"^[^\x00]*$"

Id = Annotated[int, Field(ge=0, lt=2**53)]
Name = Annotated[str, StringConstraints(max_length=255, pattern=WITHOUT_NUL)]
Text = Annotated[str, StringConstraints(max_length=2000, pattern=WITHOUT_NUL)]


class Input(BaseModel):
    """A misspelt field is refused: ignoring `acount` would let a payment skip the bank checks."""

    model_config = ConfigDict(extra="forbid")


class ExactNumbers(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return json.loads(request.body, parse_float=Decimal)
