"""What must hold afterwards. Each check reads the tables itself, and yields whatever it finds broken."""

import csv
import hashlib
import json
import re
from collections import Counter, defaultdict
from decimal import Decimal

from tests.faults.workload import LIMIT, Row
from tests.visitor import email_of

# The last link of a chain only: Django, for one, is handling a KeyError whenever it fetches a related row.
# A model's failure is caught and named, and shows in the log only if an outage then keeps that from being stored.
FRAMES = r"Traceback.*\n(?: .*\n)+"
CAUGHT = re.compile(rf"(?:{FRAMES}\S.*\n\n(?:The above|During).*\n\n)*{FRAMES}agents\.model\.ModelError")
FAILURE = re.compile(
    r"^(?:[\w.]+\.)?(\w+(?:Error|Exception|Timeout|Exist|Returned|Detected))\b.*$(?!\n\nDuring handling)", re.MULTILINE
)
# All that a server being away can cause. Anything else in a traceback is a mistake of ours.
OUTAGES = {"OperationalError", "InterfaceError", "PoolTimeout", "ConnectionError", "TimeoutError", "CancelledError"}
OUTAGES |= {"ConnectionRefusedError", "ConnectionResetError", "BrokenPipeError", "BusyLoadingError"}


def every_upload_is_there_once(site, told):
    stored = defaultdict(list)
    for batch, *row in site.sql("SELECT batch_id, vendor, invoice, amount FROM compliance_payment ORDER BY id"):
        stored[batch].append(Row(*row))
    for batch in stored.keys() | told.uploads.keys():
        if stored.get(batch) != told.uploads.get(batch):
            yield f"Batch {batch} is not as it was acknowledged."


def every_decision_is_there_once(site, told):
    stored = defaultdict(list)
    for payment, *decision in site.sql(
        "SELECT payment_id, kind, email FROM compliance_event JOIN compliance_user ON compliance_user.id = actor_id"
        " WHERE kind IN ('approved', 'rejected')"
    ):
        stored[payment].append(tuple(decision))
    for payment, status, name in told.decisions:
        if (status, email_of(name)) not in stored[payment]:
            yield f"{name}'s decision on payment {payment} is lost."
    for payment, decisions in stored.items():
        if len(decisions) > 1:
            yield f"Payment {payment} was decided twice."
        if not set(decisions) <= {(status, email_of(name)) for status, name in told.attempted[payment]}:
            yield f"Payment {payment} has a decision that nobody made."
    for payment, _ in _repeated(payment for payment, *_ in told.decisions):
        yield f"Two decisions on payment {payment} were acknowledged."


def the_bank_gets_each_due_payment_once(site, told):
    """By the files themselves. A repeated row is due once, and a large one only if it was not rejected."""
    files = {pk: bytes(content) for pk, content in site.sql("SELECT id, content FROM compliance_release")}
    for release in told.releases:
        if hashlib.sha256(files.get(release["id"], b"")).hexdigest() != release["sha256"]:
            yield f"Release {release['id']} is not as it was acknowledged."
    paid = Counter(
        Row(line["vendor"], line["invoice"], int(Decimal(line["amount"]) * 100))
        for content in files.values()
        for line in csv.DictReader(content.decode().splitlines())
    )
    rejected = site.sql(
        "SELECT vendor, invoice, amount FROM compliance_payment"
        f" WHERE status = 'rejected' AND decided_by_id IS NOT NULL AND amount > {LIMIT}"
    )
    due = {row for rows in told.uploads.values() for row in rows} - set(rejected)
    yield from (f"{row} went to the bank {paid[row]} times." for row in due | set(paid) if paid[row] != (row in due))


def the_folders_pass_each_file_once(site, told):
    released = Counter(bytes(content) for (content,) in site.sql("SELECT content FROM compliance_release"))
    if released != Counter(told.collected):
        yield f"The outbox gave {len(told.collected)} files, which are not the {released.total()} releases."
    taken = site.sql("SELECT name, state FROM compliance_folderfile WHERE kind = 'runs' ORDER BY id")
    if taken != [(name, "taken") for name in told.dropped]:
        yield f"The watched folder's files were not each taken once: {taken}."
    for folder in ("runs", ".claimed", "refused"):
        yield from (f"{path.name} is left in {folder}." for path in (site.home / "company-1" / folder).iterdir())


def totals_reconcile(site, told):
    tallied = site.sql("SELECT batch_id, sum(count), sum(amount) FROM compliance_tally GROUP BY batch_id")
    sent = [(batch, len(rows), sum(row.cents for row in rows)) for batch, rows in told.uploads.items()]
    yield from (f"The totals of batch {batch} are not those sent." for batch, *_ in set(tallied) ^ set(sent))


def nothing_is_stuck(site, told):
    for what, where in {
        "job": "TRUE",
        "batch": "state <> 'complete' OR hold <> ''",
        "payment": "status NOT IN ('released', 'rejected')",
        "conversation": "state <> 'done'",
        "summary": "narrative = '' AND superseded_at IS NULL",
    }.items():
        yield from (
            f"The {what} {pk} is stuck." for (pk,) in site.sql(f"SELECT id FROM compliance_{what} WHERE {where}")
        )


def nothing_is_found_twice(site, told):
    findings = site.sql("SELECT payment_id, check_name, reason FROM compliance_finding")
    yield from (f"Payment {finding[0]} has a finding {times} times." for finding, times in _repeated(findings))


def transcripts_have_no_gaps_or_repeats(site, told):
    transcripts = defaultdict(list)
    for conversation, *message in site.sql(
        "SELECT conversation_id, number, speaker, kind, text, CAST(data AS text)"
        " FROM compliance_message ORDER BY number"
    ):
        transcripts[conversation].append(message)
    for conversation, length, payment in site.sql("SELECT id, length, payment_id FROM compliance_conversation"):
        faults = _transcript_faults(transcripts[conversation], length, payment)
        yield from (f"Transcript {conversation} {fault}" for fault in faults)


def the_audit_chain_verifies(site, told):
    if (done := site.manage("verify_audit", check=False)).returncode:
        yield done.stderr


def only_outages_were_logged(site, told):
    # PostgreSQL takes the trial's way of filling a disk for an internal error.
    log = CAUGHT.sub("", site.log.read_text())
    failures = (found for found in FAILURE.finditer(log) if "File too large" not in found[0])
    yield from {f"The log has {found[0]}" for found in failures if found[1] not in OUTAGES}


def _transcript_faults(messages, length, payment):
    if [number for number, *_ in messages] != list(range(1, length + 1)):
        yield "has a gap in its numbers."
    # The scripted model calls one tool, once. Only an outage rightly leads to a second call, or a second report.
    failed = {json.loads(data)["call_id"] for *_, data in messages if json.loads(data).get("error")}
    said = [
        (speaker, kind, text)
        for _, speaker, kind, text, data in messages
        if not text.startswith("Triage is waiting") and json.loads(data).get("call_id") not in failed
    ]
    yield from (f"repeats {message} {times} times." for message, times in _repeated(said))
    calls, results = (
        [json.loads(data)["call_id"] for *_, kind, _, data in messages if kind == wanted]
        for wanted in ("tool_call", "tool_result")
    )
    if calls != results:
        yield "has a tool call without its one result."
    steps = {(speaker, kind) for speaker, kind, _ in said}
    if payment and not (calls and ("rules", "text") in steps and steps & {("rules", "verdict"), ("human", "verdict")}):
        yield "lacks its introduction, its duplicate check or its verdict."
    if not payment and ("summary_bot", "text") not in steps:
        yield "lacks its summary."


def _repeated(items):
    return [(item, times) for item, times in Counter(items).items() if times > 1]


PROMISES = [
    every_upload_is_there_once,
    every_decision_is_there_once,
    the_bank_gets_each_due_payment_once,
    the_folders_pass_each_file_once,
    totals_reconcile,
    nothing_is_stuck,
    nothing_is_found_twice,
    transcripts_have_no_gaps_or_repeats,
    the_audit_chain_verifies,
    only_outages_were_logged,
]
