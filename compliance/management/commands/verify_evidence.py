import hashlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from compliance.exports.verification import pack
from compliance.management.files import read_whole


class Command(BaseCommand):
    help = "Check an evidence pack. It needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="PACK")

    def handle(self, *, file: Path, **options: Any) -> None:
        content = read_whole(file)
        verdict = pack.verify(content)
        if verdict.faults:
            raise CommandError("\n".join([f"{file} is not intact.", *verdict.faults]))
        files, head = verdict.manifest["files"], verdict.manifest["head"]
        self.stdout.write(f"{file} is intact: {len(files):,} files and {len(verdict.hashes):,} events.")
        self.stdout.write(f"SHA-256 of the pack: {hashlib.sha256(content).hexdigest()}")
        self.stdout.write(f"Head of the log when it was made: {head['hash']}")
