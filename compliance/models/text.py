"""Finding typed text in stored text, alike on both databases."""

import re

from django.db import connection
from django.db.models import Expression, F, Q, TextField, Value
from django.db.models.functions import Concat
from django.db.models.lookups import IContains, IRegex


def mentioning(text: str, column: str, *others: str) -> Q:
    """Rows that have the text, in any letter case, in one of these columns."""
    whole: F | Expression = F(column)
    for other in others:  # PostgreSQL reads one long text in half the time of three short ones
        whole = Concat(whole, Value("\n"), other, output_field=TextField())
    if connection.vendor == "sqlite" and not text.isascii():  # its LIKE takes ü and Ü for different letters
        return Q(IRegex(whole, re.escape(text)))
    return Q(IContains(whole, text))
