"""Checking an evidence pack, with no database."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from compliance.exports.verification.replay import COLUMNS, MALFORMED, Body, Kind, Replay
from compliance.models import chain

MANIFEST, EVENTS, PAYMENTS, POLICY = "manifest.json", "events.jsonl", "payments.jsonl", "policy.json"
# A zip ends with its comment. This one ends with the digest of every byte before that digest, headers included.
COMMENT, DIGEST_LENGTH = b"Countersign evidence pack, SHA-256 ", 64
# What zipfile raises for a damaged archive, depending on where the damage is.
DAMAGED = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError, *MALFORMED)


@dataclass(frozen=True)
class PackCheck:
    faults: list[str]
    manifest: dict[str, Any] = field(default_factory=dict)
    hashes: list[str] = field(default_factory=list)  # of its events


def closing_digest(pack: bytes | memoryview) -> bytes:
    return hashlib.sha256(memoryview(pack)[:-DIGEST_LENGTH]).hexdigest().encode()


def verify(pack: bytes) -> PackCheck:
    faults = (
        [] if pack[-DIGEST_LENGTH:] == closing_digest(pack) else ["The pack's bytes have changed since it was made."]
    )
    try:
        with ZipFile(BytesIO(pack)) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if changed := list(_file_faults(archive, manifest["files"])):
                return PackCheck(faults + changed)
            events = list(_lines(archive, EVENTS))
            faults += _event_faults(events, manifest["head"])
            faults += _content_faults(archive, manifest, events)
            return PackCheck(faults, manifest, [event["hash"] for event in events])
    except DAMAGED:
        return PackCheck([*faults, "It is damaged, or is not an evidence pack."])


def _file_faults(archive: ZipFile, listed: dict[str, str]) -> Iterator[str]:
    names = archive.namelist()
    for name in sorted({*names, *listed} - {MANIFEST}):
        if name not in listed or names.count(name) > 1:
            yield f"{name!r} has been added."
        elif name not in names:
            yield f"{name!r} is missing."
        elif _digest(archive, name) != listed[name]:
            yield f"{name!r} has changed."


def _digest(archive: ZipFile, name: str) -> str:
    try:
        with archive.open(name) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]
    except DAMAGED:
        return ""


def _lines(archive: ZipFile, name: str) -> Iterator[Any]:
    with archive.open(name) as file:
        yield from map(json.loads, file)


def _event_faults(events: list[Body], head: Body) -> Iterator[str]:
    """A pack holds only its run's events, so links can be checked only where two of them are neighbours."""
    last, previous = 0, chain.GENESIS
    for event in events:
        sequence = event["sequence"]
        if chain.link({name: value for name, value in event.items() if name != "hash"}) != event["hash"]:
            yield f"Event {sequence} was altered."
        elif sequence <= last or (sequence == last + 1 and event["previous"] != previous):
            yield f"Event {sequence} does not follow event {last}."
        last, previous = sequence, event["hash"]
    if last > head["sequence"] or (last == head["sequence"] and previous != head["hash"]):
        yield "The events do not lead to the manifest's head."


def _content_faults(archive: ZipFile, manifest: Body, events: list[Body]) -> Iterator[str]:
    """The manifest is easy to write again. The events are not, so the files are compared with them too."""
    own = [event for event in events if event["batch"] == manifest["batch"]["id"]]
    opening = own[0]["facts"]
    until_now = (e for e in events if e["kind"] == Kind.RELEASED and e["batch"] <= manifest["batch"]["id"])
    releases = {str(event["facts"]["release"]): event for event in until_now}
    # Older packs lack the releases of earlier exports.
    numbers = {
        *manifest["releases"],
        *(n for n, event in releases.items() if event["batch"] == manifest["batch"]["id"]),
    }
    vouched = [(manifest["releases"][number], releases[number]["facts"]) for number in sorted(numbers)]
    for name, facts in [(manifest["original"], opening), *vouched]:
        if manifest["files"][name] != facts["sha256"]:
            yield f"{name!r} is not the file that its event names."
    named = {document["sha256"] for event in events for document in event["facts"].get("documents", ())}
    for name in manifest.get("invoices", ()):
        if manifest["files"][name] not in named:
            yield f"{name!r} is not an invoice that an event names."
    policy = json.loads(archive.read(POLICY))
    versions = [(e["facts"]["version"], e["facts"]["rules"]) for e in events if e["kind"] == Kind.POLICY_CHANGED]
    if (opening["policy"], policy["rules"]) not in versions:
        yield f"{POLICY!r} is not the policy that the batch was screened under."
    payments = ([payment[column] for column in COLUMNS] for payment in _lines(archive, PAYMENTS))
    for fault in Replay(events).faults(manifest["batch"]["id"], payments):
        yield f"In {PAYMENTS!r}, {fault}"
