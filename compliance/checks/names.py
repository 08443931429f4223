"""Telling when two vendor names are nearly the same."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from compliance.checks.keys import name_words, vendor_key

SHORTEST = 5  # among shorter names, one letter's difference is ordinary: ABB, ABC
NACHA_NAME = 22
BACS_NAME = 18
MOST_NEAR = 3
SHORTEST_WITHIN = 6
SHORTEST_BRAND = 4
MOST_WORDS = 12


def blocks(key: str) -> tuple[str, str]:
    """Two pieces of a key, to index it by. One slip cannot spoil both."""
    return key[:3], key[4:8] if len(key) >= 8 else key[-3:]


def probes(key: str) -> tuple[str, set[str]]:
    """The pieces under which a key that is nearly this one may be indexed."""
    return key[:3], {key[-3:], *(key[start : start + 4] for start in range(2, 7))}


def slips_allowed(key: str) -> int:
    return 0 if len(key) < SHORTEST else 1 if len(key) < 12 else 2


def room_in(*formats: str) -> int:
    """The characters at which a name may have been cut. One that NACHA cut also comes back in other files."""
    return BACS_NAME if "bacs" in formats else NACHA_NAME


def is_cut_from(short: str, full: str, room: int) -> bool:
    """The last character that there was room for may have been a space."""
    return room - 1 <= len(short) <= room and len(full) > len(short) and vendor_key(full[:room]) == vendor_key(short)


@lru_cache(maxsize=10_000)
def alike(one: str, other: str) -> bool:
    """Whether two names could be one business: mistyped, cut short, reordered, abbreviated or with a word added."""
    short, long = sorted((vendor_key(one), vendor_key(other)), key=len)
    if OSA.distance(short, long) <= slips_allowed(long) or (len(short) >= SHORTEST and long.startswith(short)):
        return True
    few, many = sorted((name_words(one), name_words(other)), key=len)
    initials = "".join(word[0] for word in many)
    return bool(few) and (set(few) <= set(many) or few == (initials,))


def less_a_word(name: str) -> list[str]:
    """The keys of a name with each word left out in turn, where the rest is still a name and no common word."""
    words = name.split()[:MOST_WORDS]
    keys = (vendor_key(" ".join([*words[:at], *words[at + 1 :]])) for at in reversed(range(len(words))))
    return [key for key in dict.fromkeys(keys) if len(key) >= SHORTEST_WITHIN and key != vendor_key(name)]
