import os
import tempfile
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from compliance.management import backups, base
from compliance.models import Event


def destination(written: str) -> Path:
    """`Path` drops the slash that makes it a folder. One that is missing may be a disk that is not mounted."""
    if written.endswith(("/", os.sep)) and not Path(written).is_dir():
        raise ArgumentTypeError(f"there is no folder {written}. Make it first.")
    return Path(written)


class Command(base.Command):
    help = "Write everything to one file, while the server runs. It restores into SQLite or PostgreSQL."
    is_of_a_company = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("to", type=destination, metavar="PATH", help="a folder, or a new file")

    def handle(self, *, to: Path, **options: Any) -> None:
        path = to / f"countersign-{timezone.now():%Y-%m-%d-%H%M%S}.zip" if to.is_dir() else to
        if path.exists():
            raise CommandError(f"{path} exists, and a backup is never written over.")
        if not Event.objects.exists():
            raise CommandError("There is nothing to back up. Are COUNTERSIGN_HOME and DATABASE_URL as the server's?")
        try:
            # Only its owner can read it, and it gets its name once it is whole.
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
                draft = Path(folder, path.name)
                draft.touch(mode=0o600)
                with draft.open("wb") as file:
                    manifest = backups.write(file)
                    file.flush()
                    os.fsync(file.fileno())
                draft.rename(path)
        except OSError as error:
            raise CommandError(f"{path} cannot be written: {error.strerror}.") from error
        self.stdout.write(f"Wrote {path}")
        self.stdout.write(f"Head: {manifest.head}")
