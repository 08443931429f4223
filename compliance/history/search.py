"""Finding payments and vendors by what someone remembers of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import get_args

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet

from compliance.checks import keys
from compliance.history import sql
from compliance.intake.reading import BadValue, DecimalMark
from compliance.intake.values import amounts
from compliance.models import Batch, Payment, Tally, Vendor
from compliance.models.bulk import chunks
from compliance.models.text import mentioning
from compliance.money import PLACES
from compliance.money.signs import meanings

NOTHING = Q(pk__in=[])
SHORTEST_PART = 3
SHORTEST_NAME = 2  # beside something else, as in "bp 31.31"
MOST_WORDS = 8
FEW_VENDORS = 20
MEMO_QUERIES = {
    "sqlite": "SELECT rowid FROM payment_memo WHERE payment_memo MATCH %(words)s ORDER BY rowid DESC LIMIT %(most)s",
    # PostgreSQL's index gives matches in no order. A common word fills the page from the newest rows, and the second
    # half never runs. For a rare one, adding 0 keeps the planner from walking the whole table backwards.
    "postgresql": """
        WITH newest AS (SELECT id, memo FROM compliance_payment ORDER BY id DESC LIMIT 5000)
        SELECT id FROM newest WHERE to_tsvector('simple', memo) @@ websearch_to_tsquery('simple', %(words)s)
        UNION ALL (
            SELECT id FROM compliance_payment
            WHERE memo <> '' AND to_tsvector('simple', memo) @@ websearch_to_tsquery('simple', %(words)s)
            AND id + 0 < (SELECT MIN(id) FROM newest) ORDER BY id + 0 DESC
        ) LIMIT %(most)s""",
}


def vendors_named(text: str) -> QuerySet[Vendor]:
    """By part of a name as it is written, or by its words however they are spelt: "muller" finds Mueller."""
    named = Vendor.objects.filter(mentioning(text, "name") | Q(key=keys.vendor_key(text)) | _spelt_like(text, "key"))
    return named.filter(Q(known=True) | Exists(_on_record().filter(vendor_key=OuterRef("key"))))


def payments_matching(text: str, vendor_keys: Sequence[str], most: int, cited: Iterable[int] = ()) -> list[int]:
    """Ids, the surest matches first. Where the text finds nothing whole, it is taken as two things.

    `vendor_keys` are those of the `vendors_named` by it.
    """
    whole = _first(most, _as_a_whole(text, vendor_keys, most, cited))
    return whole or _first(most, (pk for parts in _splits(text) for pk in _by_both(*parts, most)))


def having(text: str) -> Q:
    """For a list of payments that is read row by row: the text is in the vendor, invoice or memo, however spelt."""
    return mentioning(text, "vendor", "invoice", "memo") | _spelt_like(text, "vendor_key") | _with_part_of_number(text)


def amount_is(lookup: str, amount: Decimal, column: str) -> Q:
    """Compare with a figure as people type it, in whichever currencies are in use."""
    minors = ((currency, int(amount.scaleb(PLACES[currency]))) for currency in _currencies())
    return Q(NOTHING, *(Q(currency=code, **{f"{column}__{lookup}": minor}) for code, minor in minors), _connector=Q.OR)


def _currencies() -> list[str]:
    return list(Tally.objects.values_list("currency", flat=True).distinct())


def _spelt_like(text: str, column: str) -> Q:
    words = [keys.without_umlauts(word) for word in keys.name_words(text)][:MOST_WORDS]
    return Q(*((f"{column}__contains", word) for word in words)) if len("".join(words)) >= SHORTEST_PART else NOTHING


def _on_record() -> QuerySet[Payment]:
    return Payment.objects.revealed().exclude(batch__is_sample=True, batch__state=Batch.State.WITHDRAWN)


def _first(most: int, ids: Iterable[int]) -> list[int]:
    """A look-up is not made if those before it have found enough."""
    found: dict[int, None] = {}
    for pk in ids:
        found[pk] = None
        if len(found) == most:
            break
    return list(found)


def _ids(matching: Q, most: int, order: Iterable[str] = ("-date", "-pk")) -> list[int]:
    return list(_on_record().filter(matching).order_by(*order).values_list("pk", flat=True)[:most])


def _as_a_whole(text: str, vendor_keys: Sequence[str], most: int, cited: Iterable[int]) -> Iterator[int]:
    yield from _ids(Q(pk__in=cited), most)
    numbered = _ids(Q(invoice_key=key), most) if (key := keys.invoice_key(text)) else []
    yield from numbered
    yield from _ids(_of_amount(text), most)
    yield from _by_vendor(vendor_keys, most)
    if not re.search(r"\d[.,]\d\d$", text):  # a sum with cents is no invoice number
        part = _with_part_of_number(text)
        if numbered and not text.isdigit():  # a whole number: the index has those that extend it, so read no others
            part &= Q(invoice_key__range=(key, key.ljust(keys.LONGEST, "Z")))
        yield from _ids(part, most, ["invoice_key", "pk"])
    yield from _by_memo(text, most)


def _splits(text: str) -> Iterator[tuple[str, str]]:
    words = text.split()
    for place in range(1, len(words) if len(words) <= MOST_WORDS else 0):
        head, tail = " ".join(words[:place]), " ".join(words[place:])
        yield from ((name, rest) for name, rest in ((head, tail), (tail, head)) if len(name) >= SHORTEST_NAME)


def _by_both(name: str, rest: str, most: int) -> Iterator[int]:
    vendor = Q(vendor_key__in=vendors_named(name).values("key"))
    yield from _ids(_of_amount(rest) & (vendor | mentioning(name, "memo", "invoice")), most)
    if len(rest) >= SHORTEST_PART or rest.isdigit():
        yield from _ids(vendor & (_with_part_of_number(rest) | mentioning(rest, "memo", "invoice")), most)


def _of_amount(text: str) -> Q:
    """Without a sign, it finds credits too."""
    if not (written := amounts.split(text)):
        return NOTHING
    matches = NOTHING
    for currency in _currencies():
        if not written.sign or currency in meanings(written.sign):
            minors = _readings(written, currency)
            matches |= Q(currency=currency, amount__in={*minors, *(-abs(minor) for minor in minors)})
    return matches


def _readings(written: amounts.Written, currency: str) -> list[int]:
    """1,250 is over a thousand, and in a currency with three decimal places it may also be one and a quarter."""
    minors = []
    for mark in get_args(DecimalMark):
        with suppress(BadValue):
            minors.append(amounts.to_minor(written, mark, currency))
    return minors if PLACES[currency] >= 3 else sorted(minors, key=abs)[-1:]


def _with_part_of_number(text: str) -> Q:
    key, whole = keys.invoice_key(text), keys.as_scanned(keys.plain(text))
    if len(whole) < SHORTEST_PART or not (key and re.search(r"\d", text)):
        return NOTHING
    if len(key) >= SHORTEST_PART:
        return Q(invoice_key__contains=key)
    # A key has lost its leading zeros, so 0045 may be further on in one, all of one, or the start of one.
    start = Q(invoice_key__startswith=key) & mentioning(text, "invoice")
    return Q(invoice_key__contains=whole) | Q(invoice_key=key) | start


def _by_vendor(vendor_keys: Sequence[str], most: int) -> list[int]:
    """The payments of many vendors come vendor by vendor, as the index has them, so that they need no sorting."""
    if len(vendor_keys) <= FEW_VENDORS:
        return _ids(Q(vendor_key__in=vendor_keys), most)
    return _ids(Q(vendor_key__in=sql.each_of(vendor_keys)), most, ["vendor_key", "date", "pk"])


def _by_memo(text: str, most: int) -> list[int]:
    quoted = " ".join(f'"{word}"' for word in re.findall(r"[^\W_]+", text))  # so that no word is an operator
    asked = most
    while quoted:
        with connection.cursor() as cursor:
            cursor.execute(MEMO_QUERIES[connection.vendor], {"words": quoted, "most": asked})
            indexed = [pk for (pk,) in cursor.fetchall()]
        found = [pk for ids in chunks(indexed) for pk in _ids(Q(pk__in=ids), most, ["-pk"])]
        if len(found) >= most or len(indexed) < asked:
            return found
        asked *= 4  # the index also has payments that are not on record
    return []
