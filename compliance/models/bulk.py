"""Storing rows without building model objects, which takes four times as long."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

from compliance.models.companies import Owned, current_id

T = TypeVar("T")

CHUNK = 1000
ROWS_A_STATEMENT = 50  # more gain little, and SQLite keeps a prepared statement for each length


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def share_of(count: int, parts: int, most: int) -> int:
    """How many of so many rows go into one transaction. Each commit writes the same pages of the indexes again."""
    return min(max(CHUNK, count // parts), most)


@contextmanager
def more_memory() -> Iterator[None]:
    """For storing a large batch: SQLite keeps more of its indexes at hand, and statements' journals off the disk."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    [(usual,)] = returning("PRAGMA cache_size")
    try:
        returning(f"PRAGMA cache_size = {5 * usual:d}")
        returning("PRAGMA temp_store = MEMORY")
        yield
    finally:
        returning(f"PRAGMA cache_size = {usual:d}")
        returning("PRAGMA temp_store = DEFAULT")


@transaction.atomic
def insert(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """`rows` hold what the database stores: dates and JSON as text."""
    if issubclass(model, Owned) and "company_id" not in columns:
        company = current_id()
        columns, rows = [*columns, "company_id"], [(*row, company) for row in rows]
    target = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    else:
        # Many rows to a statement, since SQLite writes the index of memos out at the end of each.
        one = f"({', '.join(['%s'] * len(columns))})"
        for chunk in chunks(rows, ROWS_A_STATEMENT):
            returning(f"INSERT INTO {target} VALUES {', '.join([one] * len(chunk))}", *chain(*chunk))


def create(row: models.Model) -> None:
    """As `save` does for a new row, without writing the statement again each time."""
    statement, fields = _insertion(type(row))
    database = connections[DEFAULT_DB_ALIAS]
    [(pk,)] = returning(statement, *(field.get_db_prep_save(field.pre_save(row, True), database) for field in fields))
    row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


@cache
def _insertion(model: type[models.Model]) -> tuple[str, list["models.Field[Any, Any]"]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns, places = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places}) RETURNING id", fields


def update(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Each row holds the new values of `columns`, and then the id."""
    changes = ", ".join(f"{connection.ops.quote_name(column)} = %s" for column in columns)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s", rows)  # type: ignore[arg-type]


def returning(statement: str, *values: object) -> list[Any]:
    """The rows that a statement returns. For the few that run at every move, page, or step of an agent."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)  # type: ignore[arg-type]
        return list(cursor.fetchall())
