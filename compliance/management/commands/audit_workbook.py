from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from compliance.exports import period
from compliance.management import base
from compliance.management.files import write_new


class Command(base.Command):
    help = "Write the workbook from which an auditor tests a period."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("first", type=date.fromisoformat, help="the first day, such as 2026-01-01")
        parser.add_argument("last", type=date.fromisoformat, help="the last day, which is included")
        parser.add_argument("--to", type=Path, default=Path(), metavar="PATH", help="a folder, or a new file")

    def handle(self, *, first: date, last: date, to: Path, **options: Any) -> None:
        try:
            content = period.workbook(first, last)
        except period.BadPeriod as refusal:
            raise CommandError(refusal) from refusal
        self.stdout.write(f"Wrote {write_new(to, period.name_for(first, last), content)}")
