"""Finding a name on the sanctions lists, whatever its legal form, accents, case and word order."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from compliance.checks import keys, names

# Legal forms that are spelt out lose each word apart, because the words may come in any order.
_SPELT_OUT = {
    "open", "closed", "public", "private", "joint", "stock", "liability", "sociedad", "anonima", "limitada", "societe",
    "anonyme", "aktiengesellschaft", "obshchestvo", "ogranichennoi", "otvetstvennostyu", "otkrytoe", "zakrytoe",
    "publichnoe", "aktsionernoe",
}  # fmt: skip
_FORMS = (
    keys.LEGAL_FORMS | keys.TRAILING_FORMS | keys.JOINING_WORDS | _SPELT_OUT | {"ao", "of", "de", "rl", "sal", "fz"}
)
_USUAL_FORMS = ("ltd", "inc", "llc", "corp", "gmbh")
_LONG_FORMS = sorted(form for form in _FORMS if len(form) >= 7)
# Added to a distinctive name, these make a relative at most, and a relative is worth a look.
_PADDING = frozenset({"group", "holding", "holdings", "international", "intl", "global", "trading", "enterprises"})
SHORTEST_MISTYPED = 5
SHORTEST_PADDED = 8
TWO_SLIPS_FROM = 20


class ListedName(NamedTuple):
    list: str
    entry: str  # names one party for good, across editions of the list
    name: str


class _Name(NamedTuple):
    every: list[str]
    core: list[str]  # without legal forms and joining words

    @classmethod
    def of(cls, name: str) -> "_Name":
        every = keys.words(name)
        core = [word for word in every if not _is_form(word)]
        return cls(every, core or every)


@lru_cache(maxsize=100_000)
def _is_form(word: str) -> bool:
    if len(word) < 6:
        return word in _FORMS
    return process.extractOne(word, _LONG_FORMS, scorer=OSA.distance, score_cutoff=1) is not None


class Watchlist:
    def __init__(self, listed: Iterable[ListedName]) -> None:
        self._listed = [(each, _Name.of(each.name)) for each in listed]
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_letters: dict[str, list[int]] = defaultdict(list)
        self._by_start: dict[str, list[int]] = defaultdict(list)
        uses = Counter(word for _, name in self._listed for word in name.core)
        for place, (each, name) in enumerate(self._listed):
            # One slip leaves one of a name's two rarest words whole, or else its letters nearly so.
            for word in sorted(set(name.core), key=lambda word: (uses[word], word))[:2]:
                self._by_word[word].append(place)
            for letters in {"".join(name.core), "".join(name.every)}:
                self._by_letters[letters].append(place)
            if len(each.name) > names.NACHA_NAME:
                self._by_start[keys.plain(each.name[: names.NACHA_NAME])].append(place)
        self._spellings = names.NearKeys(self._by_letters)

    def find(self, name: str, *, may_be_cut: bool = False) -> list[ListedName]:
        """Closest first."""
        sought = _Name.of(name[:300])
        places = {place for word in sought.core for place in self._by_word.get(word, ())}
        for letters in {"".join(sought.core), "".join(sought.every)}:
            for spelling in (letters, *self._spellings.near(letters)):
                places.update(self._by_letters.get(spelling, ()))
        found = {place: slips for place in places if (slips := _slips(sought, self._listed[place][1])) is not None}
        if may_be_cut:
            found = dict.fromkeys(self._by_start.get(keys.plain(name), ()), 1) | found
        return [self._listed[place][0] for place in sorted(found, key=lambda place: (found[place], place))]


def _slips(sought: _Name, listed: _Name) -> int | None:
    """How many typing slips apart two names are, or None if they are different names."""
    length = max(sum(map(len, name.core)) for name in (sought, listed))
    allowed = 0 if length < SHORTEST_MISTYPED else 1 if length < TWO_SLIPS_FROM else 2
    slips = OSA.distance("".join(sought.core), "".join(listed.core))
    mine, theirs = _without(sought.core, listed.core), _without(listed.core, sought.core)
    if not slips or not (mine or theirs):
        return 0 if length else None
    if allowed and slips == 1:
        return 1
    if not allowed or max(len(mine), len(theirs)) > 3:
        return None
    if min(len("".join(mine)), len("".join(theirs))) < 8:
        allowed = 1  # two slips make another short word: CON, PRO
    if _is_padding(mine, theirs, sought):
        return 2
    slips = min(_between(mine, theirs, listed), _between(theirs, mine, sought))
    return slips if slips <= allowed else None


def _without(words: list[str], others: list[str]) -> list[str]:
    rest = list(words)
    for word in others:
        if word in rest:
            rest.remove(word)
    return rest


def _is_padding(mine: list[str], theirs: list[str], name: _Name) -> bool:
    if (mine and theirs) or not _PADDING.issuperset(mine + theirs):
        return False
    return sum(len(word) for word in name.core if word not in _PADDING) >= SHORTEST_PADDED


def _between(mine: list[str], theirs: list[str], their_name: _Name) -> int:
    """Slips between the words that two names do not share. One may have spoilt a legal form, or joined it to a word."""
    target, rest = "".join(mine), "".join(theirs)
    spellings = ["".join(order) for order in permutations(theirs)]
    if mine and len(target) > len(rest):
        forms = (*_USUAL_FORMS, *_without(their_name.every, their_name.core))
        spellings += [spelling for form in forms for spelling in (form + rest, rest + form)]
    return min(OSA.distance(target, spelling, score_cutoff=2) for spelling in spellings)
