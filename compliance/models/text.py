"""Finding typed text in stored text, alike on both databases."""

import re

from django.db import connection
from django.db.models import F, Lookup, Q
from django.db.models.functions import Collate
from django.db.models.lookups import IContains, IRegex


def mentioning(text: str, *columns: str) -> Q:
    """Rows that have the text, in any letter case, in one of these columns."""
    return Q(*(_has(column, text) for column in columns), _connector=Q.OR)


def _has(column: str, text: str) -> Lookup[str]:
    if not text.isascii():  # SQLite's LIKE takes ü and Ü for different letters
        return IRegex(F(column), re.escape(text))
    # PostgreSQL changes the case of ASCII alone much faster than that of every letter.
    return IContains(Collate(column, "C") if connection.vendor == "postgresql" else F(column), text)
