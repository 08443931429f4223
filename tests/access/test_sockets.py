import asyncio
import re

import pytest
from asgiref.sync import sync_to_async
from channels.layers import channel_layers
from django.contrib.sessions.models import Session
from django.utils import timezone

from compliance.actions import roles
from compliance.dispatch import push
from compliance.web.sockets import sockets


@pytest.mark.parametrize("role", ["admin", "reviewer", "submitter", "auditor"])
async def test_every_role_hears_hints(role, connect, admin, reviewer, submitter, auditor):
    socket = await connect({"admin": admin, "reviewer": reviewer, "submitter": submitter, "auditor": auditor}[role])
    await sync_to_async(push.changed)("queue")
    assert await socket.receive_json_from(30) == {"type": "changed", "topics": ["queue"]}
    await socket.disconnect()


@pytest.mark.parametrize("meanwhile", ["nothing", "a hint", "a restart", "other processes send hints"])
async def test_a_page_fetches_its_parts_again_unless_it_has_surely_missed_nothing(
    meanwhile, connect, reviewer, signed_in, settings, monkeypatch
):
    page = await sync_to_async(lambda: signed_in(reviewer).get("/queue/"))()
    if meanwhile == "a hint":
        await sync_to_async(push.changed)("queue")
    elif meanwhile == "a restart":
        monkeypatch.setattr(push, "_outbox", push.Outbox())
    elif meanwhile != "nothing":
        settings.REDIS_URL = "redis://127.0.0.1:1"

    socket = await connect(reviewer, path=re.search(r'id="line" data-url="(.*?)"', page.text)[1])
    await socket.send_json_to({})

    assert ((await socket.receive_json_from(30)).get("topics") == ["*"]) == (meanwhile != "nothing")
    await socket.disconnect()


async def test_a_socket_needs_a_sign_in(connect, transactional_db):
    assert not (await connect(None)).accepted


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://elsewhere.example"},
        {"origin": "http://127.0.0.1:9999"},
        {"origin": None},
        {"origin": "http://elsewhere.example", "host": "elsewhere.example"},
    ],
)
async def test_a_socket_checks_its_origin(connect, reviewer, headers):
    assert not (await connect(reviewer, **headers)).accepted


async def test_deactivation_closes_a_persons_sockets(connect, admin, reviewer):
    socket = await connect(reviewer)
    await sync_to_async(roles.deactivate)(reviewer, by=admin)
    while (message := await socket.receive_output(30))["type"] != "websocket.close":
        pass  # a hint may come first
    assert message["code"] == 4401


async def test_a_heartbeat_does_not_keep_a_session_and_is_told_when_it_has_ended(connect, reviewer):
    socket = await connect(reviewer)
    end = (await Session.objects.aget()).expire_date
    await socket.send_json_to({})
    await socket.receive_json_from(30)
    assert (await Session.objects.aget()).expire_date == end

    await Session.objects.aupdate(expire_date=timezone.now())
    await socket.send_json_to({})

    assert (await socket.receive_output(30))["code"] == 4401
    await socket.disconnect()


async def test_people_see_who_else_has_a_payment_open(connect, reviewer, colleague):
    first, second = await connect(reviewer), await connect(colleague)
    await first.send_json_to({"payment": 7})
    assert (await first.receive_json_from(30))["names"] == []

    await second.send_json_to({"payment": 7})
    assert (await first.receive_json_from(30))["names"] == ["Colin"]
    assert [(await second.receive_json_from(30))["names"] for _ in range(2)] == [[], ["Rita"]]

    await second.disconnect()
    assert (await first.receive_json_from(30))["names"] == []
    await first.disconnect()


@pytest.mark.parametrize("refusal", [OSError, RuntimeError], ids=["the browser has gone", "the server has closed it"])
async def test_a_hint_for_a_socket_that_has_just_closed_is_dropped(connect, reviewer, refusal):
    refused = asyncio.Event()

    async def closing(scope, receive, send):
        async def refusing(message):
            if message["type"] == "websocket.send":
                refused.set()
                raise refusal
            await send(message)

        await sockets(scope, receive, refusing)

    socket = await connect(reviewer, application=closing)
    await sync_to_async(push.changed)("queue")
    await asyncio.wait_for(refused.wait(), 30)
    await socket.disconnect(timeout=30)
    assert not channel_layers["default"].groups
