"""Template tags and filters, loaded in every template."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from functools import cache, lru_cache

import nh3
from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.template import Context
from django.template.defaultfilters import pluralize
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from markdown_it import MarkdownIt

from compliance import money
from compliance.bots.citations import REFERENCE
from compliance.checks import CHECKS
from compliance.checks.wording import masked
from compliance.matching import KINDS, Kind
from compliance.models import Status

register = template.Library()

MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(["link", "image", "autolink"])
PROSE_TAGS = {"p", "br", "strong", "em", "code", "pre", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"}
STATUS_ICONS = {
    Status.SCREENING: "loader",
    Status.NEEDS_REVIEW: "clock",
    Status.HELD: "history",
    Status.APPROVED: "check",
    Status.REJECTED: "x",
    Status.RELEASED: "send",
    Status.RETURNED: "undo-2",
    Status.WITHDRAWN: "ban",
    Status.IMPORTED: "archive",
    Status.MERGED: "archive",
}

register.filter("money", money.display)
register.filter("day", lru_cache(maxsize=1000)(date_format))  # for long lists, where dates recur


@register.filter
def sums(amounts: Mapping[str, int]) -> str:
    """Several may go on over a line, but none is ever broken."""
    if len(amounts) < 2:
        return money.display_all(amounts) or "–"
    each = ((money.display(minor, currency),) for currency, minor in amounts.items())
    return format_html('<span class="sums">{}</span>', format_html_join(" + ", "<span>{}</span>", each))


@register.filter
def counted(count: int, noun: str) -> str:
    """For a noun whose plural takes an s."""
    return f"{intcomma(count)} {noun}{pluralize(count)}"


@register.filter
def as_said(note: str) -> str:
    """Ends a sentence about what someone did, with their words if there are any."""
    return f": “{note}”" if note else "."


@register.filter
def cut_at(text: str, length: int) -> str:
    """For long lists. `truncatechars` weighs every character, even of a text that is short enough."""
    return text if len(text) <= length else Truncator(text).chars(length)


@register.filter
def mask(account: str) -> str:
    return masked(account) if account else ""


@register.filter
def check_label(name: str) -> str:
    return CHECKS.get(name, name)


@register.filter
def exception_label(kind: str) -> str:
    return KINDS[Kind(kind)]


@register.filter
def calendar_day(stored: str) -> date:
    return date.fromisoformat(stored)


@register.filter
def status_label(status: str) -> str:
    return Status(status).label


@register.filter
def span(when: datetime) -> str:
    """How far a moment is from now, in either direction, as briefly as a list can show it."""
    minutes = int(abs(timezone.now() - when).total_seconds() // 60)
    if minutes < 60:
        return f"{minutes} min" if minutes else "<1 min"
    return f"{minutes // 60} h {minutes % 60} min" if minutes < 24 * 60 else f"{minutes // (24 * 60)} d"


@register.filter
def moment(stored: str) -> datetime:
    return datetime.fromisoformat(stored)


@register.filter
def has_passed(when: datetime) -> bool:
    return when < timezone.now()


@register.filter
def prose(text: str) -> SafeString:
    """A model's Markdown, with no raw HTML, images or links of its own."""
    return with_payment_links(mark_safe(nh3.clean(MARKDOWN.render(text), tags=PROSE_TAGS, attributes={})))


@register.filter
def with_payment_links(text: str) -> SafeString:
    """For text, or HTML without attributes, that may name a payment as the agents do."""

    def link(named: re.Match[str]) -> str:
        return format_html('<a href="{}">{}</a>', reverse("payment", args=[int(named[1])]), named[0])

    return mark_safe(REFERENCE.sub(link, conditional_escape(text)))


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("vendor/icons.svg"), name
    )


@register.simple_tag
@cache
def badge(value: str) -> SafeString:
    status = Status(value)
    return format_html('<span class="badge {}">{}{}</span>', status, icon(STATUS_ICONS[status]), status.label)


@register.simple_tag(takes_context=True)
def here(context: Context, name: str, *arguments: object, within: bool = False) -> SafeString:
    """A link's `href`, marked as current on that page or, with `within`, on any page under it."""
    url, path = reverse(name, args=arguments), context["request"].path
    current = path.startswith(url) if within else path == url
    return format_html('href="{}" aria-current="page"' if current else 'href="{}"', url)


@register.simple_tag
def in_place(name: str, *arguments: object) -> SafeString:
    """For a form whose answer is a page. The address stays, so a reload repeats nothing and a refusal loses nothing."""
    return format_html(
        'method="post" action="{0}" hx-post="{0}" hx-target="#page" hx-swap="innerHTML show:top" hx-sync="this:drop"',
        reverse(name, args=arguments),
    )
