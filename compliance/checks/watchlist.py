"""Finding a name on the sanctions lists."""

from collections.abc import Iterable
from typing import NamedTuple

from compliance.checks.keys import name_words


class ListedName(NamedTuple):
    list: str
    entry: str  # names one party for good, across editions of the list
    name: str


class Watchlist:
    def __init__(self, names: Iterable[ListedName]) -> None:
        self._names: dict[str, list[ListedName]] = {}
        for listed in names:
            self._names.setdefault(" ".join(sorted(name_words(listed.name))), []).append(listed)

    def find(self, name: str) -> list[ListedName]:
        return self._names.get(" ".join(sorted(name_words(name))), [])
