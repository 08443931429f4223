"""What a new installation is led through. Without history the checks are noisy and blind."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.urls import path

from compliance.actions import companies, look_back, sample
from compliance.actions.permissions import May, allows
from compliance.actions.policy import change_policy
from compliance.checks import Policy
from compliance.models import Batch, Company, Event, Invitation, LookBack, PolicyVersion, User
from compliance.money import PLACES, to_decimal
from compliance.web.access import Request, needs
from compliance.web.replies import cleaned, done

STEPS = ("limit", "history", "vendors", "look_back", "colleague")


class LimitForm(forms.Form):
    currency = forms.ChoiceField(choices=[(code, code) for code in sorted(PLACES)])
    limit = forms.IntegerField(label="Review payments over", min_value=1, max_value=10**12)


def context(user: User) -> dict[str, Any]:
    passed = Company.current().skipped_steps
    if not allows(user, May.ADMINISTER) or set(passed) >= set(STEPS):
        return {}
    version, imports = PolicyVersion.current(), Batch.objects.imports().live().filter(is_sample=False)
    imported_at = imports.order_by("pk").values_list("uploaded_at", flat=True).first()
    finished = {
        "limit": version.number > 1,
        "history": imported_at is not None,
        "vendors": Event.objects.filter(kind=Event.Kind.VENDORS_IMPORTED).exists(),
        "look_back": imported_at is not None and LookBack.objects.filter(started_at__gt=imported_at).exists(),
        "colleague": Invitation.objects.filter(invited_by__isnull=False).exists(),
    }
    steps = {step: step in passed or finished[step] for step in STEPS}
    currency = version.policy.home_currency
    limit = int(to_decimal(version.policy.limit(currency), currency))
    return {
        "steps": steps,
        "next_step": next((step for step in STEPS if not steps[step]), None),
        "limit_form": LimitForm(initial={"currency": currency, "limit": limit}, label_suffix=""),
    }


@needs(May.ADMINISTER, "POST")
def set_limit(request: Request) -> HttpResponse:
    wanted, current = cleaned(LimitForm(request.POST)), PolicyVersion.current()
    limits = current.rules["limits"] | {wanted["currency"]: wanted["limit"]}
    policy = Policy.stored(current.rules | {"home_currency": wanted["currency"], "limits": limits})
    companies.pass_step("limit", by=request.user)
    if policy != current.policy:
        version = change_policy(policy, by=request.user, seen_version=current.number)
        if version.state == PolicyVersion.State.PROPOSED:
            return done(request, "That loosens the policy, so it waits for a second person.", "overview")
    return done(request, "The currency and limit are set.", "overview")


@needs(May.ADMINISTER, "POST")
def pass_step(request: Request, step: str) -> HttpResponse:
    if step not in STEPS:
        raise Http404
    companies.pass_step(step, by=request.user)
    if "open" not in request.POST:
        return done(request, "", "overview")
    look_back.start(by=request.user)
    return done(request, "", "look_back")


@needs(May.ADMINISTER, "POST")
def load_sample(request: Request) -> HttpResponse:
    return done(request, "", sample.load(by=request.user))


@needs(May.ADMINISTER, "POST")
def withdraw_sample(request: Request) -> HttpResponse:
    sample.withdraw(by=request.user)
    return done(request, "The sample is withdrawn. It plays no part in later screening.", "overview")


urlpatterns = [
    path("start/limit/", set_limit, name="set_limit"),
    path("start/<slug:step>/pass/", pass_step, name="pass_step"),
    path("sample/load/", load_sample, name="load_sample"),
    path("sample/withdraw/", withdraw_sample, name="withdraw_sample"),
]
