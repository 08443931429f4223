"""Asking one indexed question for each of many keys, in one statement. The ORM cannot say this.

Keys travel as one JSON parameter, which a driver passes on many times faster than a list.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.models.expressions import RawSQL

from compliance.models import Payment
from compliance.models.bulk import chunks
from compliance.models.companies import current_id

TABLE = Payment._meta.db_table
AT_A_TIME = 20_000
PLANNER = "; ".join(f"SET LOCAL {what} = off" for what in ("enable_sort", "enable_bitmapscan", "enable_seqscan", "jit"))

Probe = tuple[str | int, ...]


def own_payments() -> str:
    """The start of every query here, which is to these queries what `Payment.objects` is to the others."""
    return f"FROM {TABLE} WHERE company_id = {current_id():d}"


def among(column: str, values: Sequence[str | int]) -> tuple[str, str]:
    """A condition, and its one parameter."""
    if connection.vendor == "postgresql":
        condition = f"{column} = ANY(ARRAY(SELECT json_array_elements_text(%s)::{_type(values[0])}))"
    else:
        condition = f"{column} IN (SELECT value FROM json_each(%s))"
    return condition, json.dumps(values)


def each_of(values: Collection[str | int]) -> RawSQL:
    """For `__in`, where there may be more than a statement can have parameters."""
    if connection.vendor == "postgresql":
        return RawSQL(f"SELECT json_array_elements_text(%s)::{_type(next(iter(values), 0))}", [json.dumps([*values])])
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps([*values])])


def ids_among(column: str, values: Collection[str | int], where: str, *, latest_of: str = "") -> set[int]:
    """Payments with one of these values. With `latest_of`, only the last stored in each such group."""
    found: set[int] = set()
    select, group = ("MAX(id)", f"GROUP BY {latest_of}") if latest_of else ("id", "")
    for chunk in chunks(sorted(values), AT_A_TIME):
        condition, parameter = among(column, chunk)
        found.update(_ids(f"SELECT {select} {own_payments()} AND {condition} AND {where} {group}", [parameter]))
    return found


def first_id(where: str) -> set[int]:
    """Any one payment that meets the condition, or none."""
    return set(_ids(f"SELECT id {own_payments()} AND {where} LIMIT 1", []))


def ids_for_each(probes: Collection[Probe], where: str, order: str = "", most: int | None = None) -> set[int]:
    """For each probe, the first `most` payments that meet `where`, in which {0}, {1} stand for the probe's values.

    `where` and `order` are written in this package. What people typed travels only in `probes`.
    """
    found: set[int] = set()
    tail = f"{f'ORDER BY {order}' if order else ''} {f'LIMIT {most}' if most else ''}"
    statement = _lateral if connection.vendor == "postgresql" else _correlated
    for chunk in chunks(sorted(probes), AT_A_TIME):  # sorted, so that the index is walked in order
        found.update(_ids(*statement(chunk, f"SELECT id {own_payments()} AND {where} {tail}")))
    return found


def _lateral(probes: list[Probe], query: str) -> tuple[str, list[str]]:
    columns = ", ".join("json_array_elements_text(%s)" for _ in probes[0])
    names = [f"value{place}" for place in range(len(probes[0]))]
    lookup = query.format(*(f"probe.{name}::{_type(value)}" for name, value in zip(names, probes[0], strict=True)))
    statement = f"SELECT hit.id FROM ROWS FROM ({columns}) probe({', '.join(names)}), LATERAL ({lookup}) hit"
    return statement, [json.dumps(column) for column in zip(*probes, strict=True)]


def _correlated(probes: list[Probe], query: str) -> tuple[str, list[str]]:
    lookup = query.format(*(f"json_extract(probe.value, '$[{place}]')" for place in range(len(probes[0]))))
    statement = f"SELECT hit.id FROM json_each(%s) probe CROSS JOIN {TABLE} hit WHERE hit.id IN ({lookup})"
    return statement, [json.dumps(probes)]


def _type(value: str | int) -> str:
    return "text" if isinstance(value, str) else "bigint"


def rows(statement: str, parameters: list[str]) -> list[tuple[Any, ...]]:
    with _walking_indexes() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def _ids(statement: str, parameters: list[str]) -> list[int]:
    return [pk for (pk,) in rows(statement, parameters)]


@contextmanager
def _walking_indexes() -> Iterator[CursorWrapper]:
    """PostgreSQL plans for the average vendor, so it would read and sort all the rows of the busiest."""
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            yield cursor
            return
        with transaction.atomic():
            cursor.execute(PLANNER)
            yield cursor
            transaction.set_rollback(True)  # of the settings, which would outlast a savepoint
