"""Keep a small database and a backup made by this version, for all later ones to open.

Run it for each release, and commit what it writes: `python -m tests.operations.keep_version`
"""

import lzma
import os
import tempfile
import tomllib
from pathlib import Path

import django

KEPT = Path(__file__).with_name("versions")


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.operations.lived_in import live_in
    from tests.processes import AS_SHIPPED, ROOT, Site

    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    KEPT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, Site(home, **AS_SHIPPED) as site:
        live_in(site)
        site.kill()
        site.sql("DELETE FROM django_session")
        site.sql(f"VACUUM INTO '{site.home / 'whole.sqlite3'}'")
        site.manage("backup", site.home / "backup.zip")
        (KEPT / f"{version}.sqlite3.xz").write_bytes(lzma.compress((site.home / "whole.sqlite3").read_bytes()))
        (KEPT / f"{version}.zip").write_bytes((site.home / "backup.zip").read_bytes())


if __name__ == "__main__":
    main()
