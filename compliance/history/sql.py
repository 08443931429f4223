"""Asking one indexed question for each of many keys, in one statement. The ORM cannot say this."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection

from compliance.models import Payment
from compliance.models.bulk import chunks

PAYMENTS = Payment._meta.db_table
AT_A_TIME = 20_000

Probe = tuple[str | int, ...]


def among(column: str, values: Sequence[str | int]) -> tuple[str, Any]:
    """A condition, and its one parameter."""
    if connection.vendor == "postgresql":
        return f"{column} = ANY(%s)", list(values)
    return f"{column} IN (SELECT value FROM json_each(%s))", json.dumps(values)


def ids_among(column: str, values: Collection[str | int], where: str, *, latest_of: str = "") -> set[int]:
    """Payments with one of these values. With `latest_of`, only the last stored in each such group."""
    found: set[int] = set()
    select, group = ("MAX(id)", f"GROUP BY {latest_of}") if latest_of else ("id", "")
    for chunk in chunks(sorted(values), AT_A_TIME):
        condition, parameter = among(column, chunk)
        found.update(_ids(f"SELECT {select} FROM {PAYMENTS} WHERE {condition} AND {where} {group}", [parameter]))
    return found


def ids_for_each(probes: Collection[Probe], where: str, order: str = "", most: int | None = None) -> set[int]:
    """For each probe, the first `most` payments that meet `where`, in which {0}, {1} stand for the probe's values.

    `where` and `order` are written in this package. What people typed travels only in `probes`.
    """
    found: set[int] = set()
    tail = f"{f'ORDER BY {order}' if order else ''} {f'LIMIT {most}' if most else ''}"
    statement = _lateral if connection.vendor == "postgresql" else _correlated
    for chunk in chunks(sorted(probes), AT_A_TIME):  # sorted, so that the index is walked in order
        found.update(_ids(*statement(chunk, f"SELECT id FROM {PAYMENTS} WHERE {where} {tail}")))
    return found


def _lateral(probes: list[Probe], query: str) -> tuple[str, list[Any]]:
    arrays = ", ".join("%s::text[]" if isinstance(value, str) else "%s::bigint[]" for value in probes[0])
    names = [f"value{place}" for place in range(len(probes[0]))]
    lookup = query.format(*(f"probe.{name}" for name in names))
    statement = f"SELECT hit.id FROM unnest({arrays}) probe({', '.join(names)}), LATERAL ({lookup}) hit"
    return statement, [list(column) for column in zip(*probes, strict=True)]


def _correlated(probes: list[Probe], query: str) -> tuple[str, list[Any]]:
    lookup = query.format(*(f"json_extract(probe.value, '$[{place}]')" for place in range(len(probes[0]))))
    statement = f"SELECT hit.id FROM json_each(%s) probe CROSS JOIN {PAYMENTS} hit WHERE hit.id IN ({lookup})"
    return statement, [json.dumps(probes)]


def _ids(statement: str, parameters: list[Any]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return [pk for (pk,) in cursor.fetchall()]
