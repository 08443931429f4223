from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from django.apps import apps
from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from compliance.models import triggers
from compliance.models.companies import FIRST, Company

MIGRATION_LOCK = 0x636F756E746572  # any number that no other user of the database takes


def bring_up_to_date() -> None:
    """Create or migrate the database, so that no command needs a set-up step."""
    with migrating() as executor:
        if not create_if_empty() and executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
        triggers.install()


def create_if_empty() -> bool:
    """Straight from the models, which is many times quicker than through every migration that led to them."""
    recorder = MigrationRecorder(connection)
    if recorder.applied_migrations():
        return False
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        import_module("compliance.migrations.0002_database_objects").create(apps, editor)
        Company.objects.create(pk=FIRST)
        for app, name in MigrationLoader(None).disk_migrations:
            recorder.record_applied(app, name)
    return True


@contextmanager
def migrating() -> Iterator[MigrationExecutor]:
    """Processes that start together take turns, on whichever machines they are."""
    with _advisory_lock() if connection.vendor == "postgresql" else _file_lock():
        executor = MigrationExecutor(connection)
        unknown = executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys()
        if any(app == "compliance" for app, _ in unknown):
            raise CommandError("This database was made by a later version of Countersign. Install that version.")
        yield executor


@contextmanager
def _file_lock() -> Iterator[None]:
    with (settings.HOME / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        yield


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """On a connection of its own, as a failed migration may leave the usual one unable to unlock."""
    import psycopg  # slow to import, and SQLite needs none of it

    try:
        holder = psycopg.connect(**connection.get_connection_params())
    except psycopg.OperationalError as error:
        raise CommandError(f"The database at DATABASE_URL cannot be reached: {error}") from error
    with holder:
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield
