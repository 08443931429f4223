"""A sizeable payment whose memo says nothing about what was bought."""

from functools import cache

from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.keys import words
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import money

# Beside a vague phrase, these add nothing.
FILLER = frozenset({
    "a", "an", "and", "as", "at", "by", "for", "from", "in", "is", "it", "of", "on", "per", "re", "the", "this", "to",
    "very", "highly", "strictly", "please", "pls", "pay", "payment", "payments", "transfer", "wire", "request",
    "requested", "needed", "required", "now", "today", "immediately", "thanks", "matter", "item", "items", "cost",
    "costs", "expense", "expenses", "charge", "charges", "fee", "fees", "service", "services", "invoice", "ceo",
    "cfo",
})  # fmt: skip


def prepare(setting: Setting) -> Check:
    phrases = [f" {' '.join(each)} " for each in map(words, setting.policy.vague_phrases) if each]
    phrases.sort(key=len, reverse=True)

    @cache
    def is_vague(memo: str) -> bool:
        rest = whole = f" {' '.join(words(memo))} "
        for phrase in phrases:
            rest = rest.replace(phrase, " ")
        return rest != whole and all(word in FILLER or phrase_like(word) for word in rest.split())

    def phrase_like(word: str) -> bool:
        return f" {word} " in phrases or (word.isdigit() and len(word) < 3)

    def check(payment: Entry) -> Finding | None:
        if payment.memo and payment.amount * 10 >= setting.general_limit(payment.currency) and is_vague(payment.memo):
            return Finding("vague_memo", f"The memo “{payment.memo}” does not say what {money(payment)} is for.")
        return None

    return check
