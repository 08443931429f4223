from pathlib import Path

from django.core.management.base import CommandError


def read_whole(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CommandError(f"{path} cannot be opened: {error.strerror}.") from error


def write_new(to: Path, name: str, content: bytes) -> Path:
    """`to` is a file or a folder. Earlier evidence is never written over."""
    path = to / name if to.is_dir() else to
    try:
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise CommandError(f"{path} cannot be written: {error.strerror}.") from error
    return path
