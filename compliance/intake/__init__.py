"""Bytes in, payments out. One reader a format, and no database."""

from compliance.intake.formats import read, read_table
from compliance.intake.limits import MAX_BYTES, MAX_ROWS
from compliance.intake.reading import FIELDS, Options, Problem, Question, Reading, Row, Skipped, Unreadable

__all__ = [
    "FIELDS",
    "MAX_BYTES",
    "MAX_ROWS",
    "Options",
    "Problem",
    "Question",
    "Reading",
    "Row",
    "Skipped",
    "Unreadable",
    "read",
    "read_table",
]
