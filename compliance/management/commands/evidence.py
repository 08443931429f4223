from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from compliance.exports import evidence
from compliance.management import base
from compliance.management.files import write_new
from compliance.models import Batch


class Command(base.Command):
    help = "Write a batch's evidence pack."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("batch", type=int, help="the batch's number")
        parser.add_argument("--to", type=Path, default=Path(), metavar="PATH", help="a folder, or a new file")

    def handle(self, *, batch: int, to: Path, **options: Any) -> None:
        run = Batch.objects.runs().filter(number=batch).first()
        if run is None:
            raise CommandError(f"There is no batch {batch}.")
        self.stdout.write(f"Wrote {write_new(to, evidence.name_for(run), evidence.pack(run))}")
