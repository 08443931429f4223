from argparse import ArgumentParser
from datetime import date, datetime
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from compliance.actions.sanctions import load_list
from compliance.checks.wording import day
from compliance.intake import Unreadable
from compliance.management import base
from compliance.models import SanctionsList


class Command(base.Command):
    help = "Load OFAC's sdn.csv and alt.csv, or a list with one name a line. With no file, show what is loaded."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
        parser.add_argument(
            "--dated",
            type=date.fromisoformat,
            metavar="YYYY-MM-DD",
            help="when it was published; by default, when the file was saved",
        )

    def handle(self, *, files: list[Path], dated: date | None, **options: Any) -> None:
        for path in files:
            try:
                load_list(base.read_file(path), path.name, by=None, dated=dated or _saved_on(path))
            except Unreadable as refusal:
                raise CommandError(f"{path.name}: {refusal}") from refusal
        for loaded in SanctionsList.objects.all():
            self.stdout.write(f"{loaded}: {loaded.size:,} names, dated {day(loaded.dated)}.")
        for warning in SanctionsList.warnings():
            self.stderr.write(warning)


def _saved_on(path: Path) -> date:
    return min(
        datetime.fromtimestamp(path.stat().st_mtime, timezone.get_current_timezone()).date(), timezone.localdate()
    )
