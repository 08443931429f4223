"""Stored payments as entries, without building model objects."""

import json
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from sys import intern
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from compliance.checks import Entry, Standing
from compliance.checks.references import BANK_FORMATS
from compliance.history import sql
from compliance.history.scope import REISSUE_WITHDRAWN
from compliance.models import Batch, Payment, Status
from compliance.models.bulk import chunks

# SQLite's driver would parse every date afresh, and a ledger has only a few thousand.
_COLUMNS = (
    'id, batch_id, "row", vendor, vendor_id, amount, currency, CAST(date AS text), invoice,'
    " CAST(invoice_date AS text), memo, account, routing,"
    f" CASE WHEN {REISSUE_WITHDRAWN} THEN 'returned' ELSE status END, decided_by_id, vouches,"
    " vendor_key, invoice_key, account_key,"
    " CASE WHEN status NOT IN ('imported', 'released')"
    f" OR batch_id IN (SELECT id FROM {Batch._meta.db_table} WHERE format IN {BANK_FORMATS})"
    " THEN CAST(extra AS text) END"
)
_BY_THE_RULES = {Status.IMPORTED: Standing.PAID, Status.RELEASED: Standing.PAID, Status.RETURNED: Standing.RETURNED}
_BY_A_PERSON = _BY_THE_RULES | {Status.APPROVED: Standing.APPROVED, Status.REJECTED: Standing.REJECTED}
_OPEN, _PAID = Standing.OPEN, Standing.PAID  # an enum is slow to give its members
stored_day = lru_cache(maxsize=10_000)(date.fromisoformat)
AT_A_TIME = 10_000


def entries_of(payments: QuerySet[Payment]) -> list[Entry]:
    """In the order of the query set."""
    ids = list(payments.values_list("pk", flat=True))
    by_id = {entry.id: entry for entry in with_ids(ids)}
    return [by_id[pk] for pk in ids if pk in by_id]


def with_ids(ids: Iterable[int]) -> list[Entry]:
    """In the order they were stored."""
    entries: list[Entry] = []
    for chunk in chunks(sorted(ids), AT_A_TIME):
        with connection.cursor() as cursor:
            among, values = sql.among("id", chunk)
            cursor.execute(f"SELECT {_COLUMNS} {sql.own_payments()} AND {among} ORDER BY id", [values])
            entries += _entries(cursor.fetchall())
    return entries


def _entries(rows: list[tuple[Any, ...]]) -> Iterator[Entry]:
    batches = Batch.objects.filter(pk__in={row[1] for row in rows}).values_list("pk", "name", "format")
    files = {pk: (pk, name, format) for pk, name, format in batches}
    values: dict[Any, Any] = {}  # there can be half a million entries, so equal values are shared
    shared = values.setdefault
    for (pk, batch, number, vendor, vendor_id, amount, currency, day, invoice, invoice_day, memo, account, routing,
         status, decided_by, vouches, vendor_key, invoice_key, account_key, extra) in rows:  # fmt: skip
        batch, name, format = files[batch]
        standing = (_BY_A_PERSON if decided_by else _BY_THE_RULES).get(status, _OPEN)
        invoice_key = invoice if invoice_key == invoice else invoice_key  # one string for both
        yield Entry(
            pk, name, number, intern(vendor), shared(amount, amount), intern(currency), stored_day(day),
            intern(vendor_id), invoice, invoice_day and stored_day(invoice_day), shared(memo, memo),
            shared(account, account), routing, standing, format, batch, not vouches and standing is _PAID,
            decided_by is not None, intern(vendor_key), invoice_key, account_key, extra and json.loads(extra),
        )  # fmt: skip
