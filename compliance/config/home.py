"""The folder that holds an installation's secret key, and its database when that is SQLite."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def open_home() -> Path:
    home = Path(os.environ.get("COUNTERSIGN_HOME") or "~/.countersign").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            path.hardlink_to(draft.name)
    return path.read_text().strip()
