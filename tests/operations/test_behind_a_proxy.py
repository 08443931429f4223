"""The requests are those that a TLS proxy on this machine would pass on."""

import re
import socket
from urllib.parse import urlsplit

import httpx2
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from compliance.config.address import origin_of
from compliance.intake import MAX_BYTES
from tests.office import table
from tests.processes import PATIENCE, Site
from tests.visitor import Visitor

PUBLIC = "https://pay.example.com"


class Proxy(httpx2.HTTPTransport):
    """Like nginx left to itself, it names the server's own address as the host."""

    def __init__(self, site, client="203.0.113.7", **options):
        super().__init__(**options)
        self.site, self.client = site, client

    def handle_request(self, request):
        came_through = [*request.headers.get_list("X-Forwarded-For"), self.client]
        headers = request.headers.copy()
        headers.update({"Host": f"127.0.0.1:{self.site.port}", "X-Forwarded-Proto": "https"})
        headers["X-Forwarded-For"] = ", ".join(came_through)
        url = self.site.url + request.url.raw_path.decode()
        return super().handle_request(httpx2.Request(request.method, url, headers=headers, stream=request.stream))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("home"), COUNTERSIGN_URL=PUBLIC, COUNTERSIGN_LOG_LEVEL="debug") as running:
        yield running


@pytest.fixture(scope="module")
def ada(site):
    return Visitor(PUBLIC, transport=Proxy(site)).join(site.first_link, "Ada").take_token("administrator")


def test_djangos_deployment_checks_are_clean_in_production(tmp_path):
    site = Site(tmp_path, production=True, COUNTERSIGN_URL=PUBLIC)
    try:
        assert "no issues (0 silenced)" in site.manage("check", "--deploy", "--fail-level", "DEBUG").stdout
    finally:
        site.close()


@pytest.mark.parametrize("written", ["https://pay.example.com/", "HTTPS://Pay.Example.com:443", f" {PUBLIC}\n"])
def test_the_public_address_is_taken_as_a_browser_writes_it(written):
    assert origin_of(written) == PUBLIC


@pytest.mark.parametrize("written", ["pay.example.com", "https://", "https://example.com/countersign"])
def test_a_public_address_that_cannot_work_is_refused(written):
    with pytest.raises(SystemExit, match="COUNTERSIGN_URL must be like"):
        origin_of(written)


def test_forms_cookies_and_links_are_those_of_the_public_address(ada):
    assert {cookie.name for cookie in ada.cookies.jar if cookie.secure} >= {"sessionid", "csrftoken"}
    assert "max-age" in ada.get("/").headers["Strict-Transport-Security"]
    assert ada.invite("Rita", "reviewer").startswith(f"{PUBLIC}/join/")


def test_a_request_without_tls_is_sent_to_the_public_address(site):
    assert Visitor(site.url).get("/queue/", follow_redirects=False).headers["Location"] == f"{PUBLIC}/queue/"


def test_a_socket_opens_only_from_the_public_origin(site, ada):
    def open_from(origin):
        headers = {"Cookie": f"sessionid={ada.cookies['sessionid']}", "X-Forwarded-Proto": "https"}
        address = f"ws://127.0.0.1:{site.port}/live/"
        return connect(address, origin=origin, additional_headers=headers, proxy=None, open_timeout=PATIENCE)

    with open_from(PUBLIC) as live:
        live.send("{}")
        assert live.recv(PATIENCE)
    with pytest.raises(InvalidStatus), open_from("https://other.example.com"):
        pass


def test_one_persons_wrong_passwords_do_not_lock_out_everyone_behind_the_proxy(site, ada):
    guesser = Visitor(PUBLIC, transport=Proxy(site, "203.0.113.66"))

    def is_stopped(attempt):
        guesser.headers["X-Forwarded-For"] = f"198.51.100.{attempt}"  # what a client claims counts for nothing
        answer = guesser.submit("/sign-in/", login=f"guess{attempt}@example.com", password="wrong")
        return answer.status_code == 429 or "Too many" in answer.text

    assert any(map(is_stopped, range(60)))
    Visitor(PUBLIC, transport=Proxy(site, "203.0.113.8")).sign_in("Ada")


def test_only_a_named_proxy_is_believed(site):
    stranger = Visitor(PUBLIC, transport=Proxy(site, local_address="127.0.0.2"))
    assert stranger.get("/sign-in/", follow_redirects=False).status_code == 301


@pytest.mark.parametrize(
    ("path", "kind", "size", "says"),
    [
        ("/api/v1/batches/file", "multipart/form-data; boundary=x", 2 * MAX_BYTES, b'"code": "too_large"'),
        ("/sign-in/", "application/x-www-form-urlencoded", MAX_BYTES // 2, b"<h1>That is too large"),
    ],
)
def test_a_body_that_is_too_large_is_refused_before_it_is_sent(site, path, kind, size, says):
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\nContent-Length: {size}\r\n"
    with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as connection:
        connection.sendall(f"{head}Connection: close\r\n\r\n".encode())
        answer = connection.makefile("rb").read()
    assert answer.startswith(b"HTTP/1.1 413")
    assert says in answer


def test_a_body_of_unstated_length_is_refused_once_it_passes_the_limit(ada):
    answer = ada.post("/api/v1/batches/json", content=(b" " * 2**20 for _ in range(21)))
    assert answer.status_code == 413
    assert "A file may have up to 100 MB" in answer.json()["detail"]


def test_the_fullest_log_holds_no_account_and_no_secret(site, ada):
    ada.payments_once_screened(
        ada.upload(table("Ashby Steel,120.00,GB82WEST12345698765432", header="vendor,amount,iban"))
    )
    ada.get("/search/", params={"q": "GB82 WEST 1234 5698 7654 32"})
    ada.get(urlsplit(link := ada.invite("Sam", "submitter")).path)

    log = site.log.read_text()

    assert "GET /search/" in log
    assert not re.search(r"WEST|5698\W*7654", log)
    assert link.split("/")[-2] not in log
