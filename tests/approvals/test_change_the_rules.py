from html import unescape

import pytest
from django.urls import reverse

from compliance.actions import policy, roles
from compliance.checks import Policy, policy_changes
from compliance.lifecycle import rule_warnings
from compliance.models import PolicyVersion
from compliance.web.settings.approval_forms import AuthorityForm
from tests import office
from tests.approvals.desk import deputy, in_force, limit
from tests.settings_pages.test_policy import typed as policy_typed

PEOPLE = {1: "Ada", 2: "Colin", 3: "Finn"}
ADA, COLIN, FINN = ({"id": pk, "name": name} for pk, name in PEOPLE.items())
GONE = {"id": 9, "name": "Gail"}
RULE = {"over": 1000, "up_to": 5000, "approvers": [ADA, COLIN]}
AWAY = {"person": ADA, "deputy": FINN, "first": "2025-03-03", "last": "2025-03-07"}


def typed(**changes):
    """The form as it opens, with `rule_0_over` for the field `rule-0-over`."""
    form = AuthorityForm(PolicyVersion.current().policy)
    parts = [form, form.rules.management_form, *form.rules, form.deputies.management_form, *form.deputies]
    shown = {field.html_name: field.value() for part in parts for field in part if field.value() is not None}
    changed = {name.replace("_", "-", 2): value for name, value in changes.items()}
    return shown | {"version": PolicyVersion.current().number} | changed


def save(client, fields):
    trial = client.post(reverse("change_approvals"), fields)
    return client.post(reverse("change_approvals"), fields | {"tried": trial.context["tried"]}, follow=True).text


def test_rules_are_tried_on_history_and_then_saved_as_a_version_of_the_policy(admin, reviewer, signed_in):
    office.imported(office.PAID, office.ROUTINE)
    client = signed_in(admin)
    fields = typed(rule_0_over="1,000", rule_0_approvers=[reviewer.pk], **{f"limit_{admin.pk}": "500"})

    assert client.post(reverse("change_approvals"), fields).context["backtest"].flagged == 1
    assert not PolicyVersion.current().policy.names_approvers

    page = save(client, fields)
    assert all(words in page for words in ("Over $1,000.00", "$500.00", "every payment not yet released"))


def test_each_form_left_alone_keeps_the_rules(bands, admin, reviewer, finn, signed_in):
    in_force(signing_limits=[limit(finn, 70_000), limit(admin, 90_000)], deputies=[deputy(reviewer, of=finn)])
    roles.deactivate(finn, by=admin)

    for page, fields in (("change_approvals", typed()), ("change_policy", policy_typed())):
        assert "Nothing has changed" in signed_in(admin).post(reverse(page), fields, follow=True).text


def test_ending_a_rule_waits_for_a_second_person(bands, admin, reviewer, signed_in):
    assert "waits for a second person" in save(signed_in(admin), typed(rule_2_remove="on"))
    assert len(PolicyVersion.current().policy.approval_rules) == 3

    policy.second_policy(PolicyVersion.proposed().get(), by=reviewer)

    assert len(PolicyVersion.current().policy.approval_rules) == 2


def test_a_change_made_while_the_form_was_open_is_kept(admin, reviewer, signed_in):
    fields = typed(rule_0_over="1000")
    in_force(signing_limits=[limit(reviewer, 500)])

    page = signed_in(admin).post(reverse("change_approvals"), fields)

    merged = page.context["authority"].policy
    assert "changed the policy while you had it open" in page.text
    assert (len(merged.approval_rules), len(merged.signing_limits)) == (1, 1)


def test_a_proposal_lapses_when_the_rule_that_it_changes_is_changed(admin, reviewer):
    in_force(approval_rules=[office.rule(reviewer, over=1000)])
    for over in (5000, 500):
        current = PolicyVersion.current()
        edited = Policy.model_validate(current.rules | {"approval_rules": [office.rule(reviewer, over=over)]})
        policy.change_policy(edited, by=admin, seen_version=current.number)

    assert not PolicyVersion.proposed().exists()


def test_a_slip_in_the_form_is_a_message(admin, reviewer, signed_in):
    away = {"deputy_0_person": admin.pk, "deputy_0_first": "2025-03-03", "deputy_0_last": "2025-03-07"}
    slips = {
        "must be more than the first": {"rule_0_over": "500", "rule_0_up_to": "100"},
        "Write it as 10,000": {"rule_0_over": "10,00"},
        "no more than 2 decimal places": {"rule_0_over": "10.000"},
        "nobody counts twice": {"rule_0_count": 2, "rule_0_approvers": [admin.pk]},
        "Say which column": {"rule_0_value": "IT"},
        "valid choice": {"rule_0_approvers": [999]},
        "Name both people": away,
        "their own deputy": away | {"deputy_0_deputy": admin.pk},
    }
    for message, slip in slips.items():
        page = signed_in(admin).post(reverse("change_approvals"), typed(**slip)).text
        assert "Nothing was saved" in page
        assert message in page


def test_the_page_warns_once_a_named_person_has_left(bands, admin, finn, signed_in):
    assert "Nobody can satisfy" not in signed_in(admin).get(reverse("approvals")).text

    roles.deactivate(finn, by=admin)

    page = unescape(signed_in(admin).get(reverse("approvals")).text)
    assert page.count("Nobody can satisfy this rule. Finn can no longer approve payments here.") == 2


@pytest.mark.parametrize(
    ("change", "loosens"),
    [
        ({"approval_rules": [RULE, {"check": "duplicate"}]}, False),
        ({"approval_rules": [RULE | {"over": 0, "up_to": None, "count": 2}]}, False),
        ({"approval_rules": [RULE | {"approvers": [ADA]}]}, False),
        ({"approval_rules": [RULE | {"approvers": [ADA, FINN]}]}, True),
        ({"approval_rules": [RULE | {"approvers": []}]}, True),
        ({"approval_rules": [RULE | {"over": 1001}]}, True),
        ({"approval_rules": [RULE | {"up_to": 4999}]}, True),
        ({"approval_rules": [RULE | {"column": "Department"}]}, True),
        ({"approval_rules": [RULE | {"check": "duplicate"}]}, True),
        ({"signing_limits": [{"person": ADA, "amount": 99}]}, False),
        ({"signing_limits": [{"person": ADA, "amount": 101}]}, True),
        ({"signing_limits": []}, True),
        ({"deputies": [AWAY | {"last": "2025-03-06"}]}, False),
        ({"deputies": [AWAY | {"last": "2025-03-08"}]}, True),
        ({"deputies": [AWAY | {"deputy": COLIN}]}, True),
    ],
)
def test_a_change_loosens_if_anyone_could_then_approve_more(change, loosens):
    before = {"approval_rules": [RULE], "signing_limits": [{"person": ADA, "amount": 100}], "deputies": [AWAY]}

    assert bool(policy_changes.loosenings(Policy(**before), Policy(**before | change))) == loosens


@pytest.mark.parametrize(
    ("rule", "limits", "warning"),
    [
        (RULE, {}, None),
        ({"count": 4}, {}, "Nobody can satisfy this rule. There are too few reviewers."),
        ({"approvers": [GONE]}, {}, "Nobody can satisfy this rule. Gail can no longer approve payments here."),
        ({"approvers": [ADA, COLIN, GONE]}, {}, "Gail can no longer approve payments here."),
        (RULE, {1: 900, 2: 1000}, "Nobody can satisfy this rule, because of signing limits."),
        (RULE | {"count": 2}, {1: 3000}, "Nobody can satisfy this rule above $3,000.00, because of signing limits."),
        (RULE, {1: 3000}, "It cannot be met for a run that Colin uploads."),
        ({"check": "invoice_missing"}, {}, "This rule covers nothing while its check is off."),
    ],
)
def test_a_rule_that_cannot_always_be_met_has_a_warning(rule, limits, warning):
    signing = [{"person": {"id": pk, "name": PEOPLE[pk]}, "amount": amount} for pk, amount in limits.items()]
    rules = Policy(approval_rules=[rule], signing_limits=signing)

    caution = rule_warnings.about_rule(rules.approval_rules[0], rules, PEOPLE)

    assert (caution and caution.text) == warning


def test_a_gap_between_bands_and_an_amount_above_every_limit_have_warnings():
    limits = [{"person": person, "amount": 9000} for person in (ADA, COLIN, FINN)]
    rules = Policy(approval_rules=[RULE, {"over": 6000}], signing_limits=limits)

    above, gap = rule_warnings.about_all(rules, PEOPLE)

    assert "Nobody may approve more than $9,000.00" in above.text
    assert "just over $5,000.00" in gap.text
