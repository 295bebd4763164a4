"""Every connection here goes to a loopback server of the test's own, which a mocked resolver names."""

import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from django.core.cache import cache
from django.urls import reverse

from tagsuggest.services import fetching
from tagsuggest.services.fetching import FetchFailed, Preview, fetch_preview, is_public
from tagsuggest.services.page_head import read_head


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        kind, _, argument = self.path[1:].partition("/")
        with suppress(OSError):
            getattr(self, kind, self.page)(unquote(argument))

    def start(self, status=200, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def page(self, _):
        self.start()
        self.wfile.write(b'<title>Night &amp; day</title><meta name="description" content="Trains">')

    def to(self, target):
        self.start(302, Location=target.encode().decode("latin-1") or "/to/")

    def missing(self, _):
        self.start(404)

    def image(self, _):
        self.start(**{"Content-Type": "image/png"})

    def endless(self, _):
        self.page(_)
        while True:
            self.wfile.write(b" " * 65536)

    def drip(self, _):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        for _ in range(3000):
            self.wfile.write(b"a")
            time.sleep(0.02)
        self.server.finished = True

    def log_message(self, *args):
        pass


@pytest.fixture
def site(monkeypatch):
    """Only the name public.test resolves to an address that counts as public."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    server.requests, server.finished, server.port = [], False, server.server_address[1]
    server.url = f"http://public.test:{server.port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    # One server under two spellings of its address, so that a failed guard would really reach it.
    public, private = "127.0.0.1", "::ffff:127.0.0.1"
    names = {"public.test": [public], "other.test": [public], "private.test": [private], "both.test": [public, private]}
    monkeypatch.setattr(fetching, "resolve", names.__getitem__)
    monkeypatch.setattr(fetching, "is_public", lambda address: address == public)
    yield server
    server.shutdown()
    server.server_close()


def test_a_page_gives_its_title_and_description_through_redirects(site):
    assert fetch_preview(f"http://name:secret@public.test:{site.port}/to//чай?a=1#x") == Preview(
        "Night & day", "Trains"
    )
    path, headers = site.requests[-1]
    assert (path, headers["Host"]) == ("/%D1%87%D0%B0%D0%B9?a=1", f"public.test:{site.port}")
    assert "secret" not in str(headers)


def test_the_real_guard_refuses_loopback(site, monkeypatch):
    monkeypatch.setattr(fetching, "is_public", is_public)
    with pytest.raises(FetchFailed, match="public"):
        fetch_preview(site.url)
    assert site.requests == []


@pytest.mark.parametrize("target", ["http://private.test", "http://both.test", "ftp://public.test"])
def test_the_guard_holds_at_first_and_on_a_redirect(site, target):
    for url in f"{target}:{site.port}/page/", f"{site.url}/to/{target}:{site.port}/page/":
        with pytest.raises(FetchFailed):
            fetch_preview(url)
    assert [path[:4] for path, _ in site.requests] == ["/to/"]


def test_the_address_that_was_checked_is_the_one_connected_to(site, monkeypatch):
    looked_up, getaddrinfo = [], socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *rest: looked_up.append(host) or getaddrinfo("127.0.0.1", *rest)
    )
    fetch_preview(site.url)
    assert looked_up == ["127.0.0.1"]


@pytest.mark.parametrize(("path", "cause"), [("to/", "redirects"), ("missing/", "404"), ("image/", "not a web page")])
def test_failures_name_their_cause(site, path, cause):
    with pytest.raises(FetchFailed, match=cause):
        fetch_preview(f"{site.url}/{path}")


@pytest.mark.parametrize("url", ["", "isbn:123", "http://", "http://[", "http://public.test:99999/"])
def test_malformed_addresses_are_refused(site, url):
    with pytest.raises(FetchFailed):
        fetch_preview(url)


def test_an_endless_page_is_cut_short(site, monkeypatch):
    sizes = []
    monkeypatch.setattr("tagsuggest.services.page_head.read_head", lambda body, _: sizes.append(len(body)) or ("", ""))
    fetch_preview(f"{site.url}/endless/")
    assert sizes == [fetching.MAX_BYTES]


def test_a_dripping_server_and_a_hung_resolver_are_given_up_on(site, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_SECONDS", 0.3)
    with pytest.raises(FetchFailed):
        fetch_preview(f"{site.url}/drip/")
    assert not site.finished
    answer = threading.Event()
    monkeypatch.setattr(fetching, "resolve", lambda host: answer.wait(30) and ["127.0.0.1"])
    with pytest.raises(FetchFailed):
        fetch_preview(site.url)
    answer.set()


def test_https_checks_the_certificate_against_the_name(site, monkeypatch, tmp_path):
    pem = tmp_path / "site.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=public.test -addext subjectAltName=DNS:public.test"
    try:
        subprocess.run([*command.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    except FileNotFoundError:
        pytest.skip("openssl is not on the PATH")
    serving = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    serving.load_cert_chain(pem)
    monkeypatch.setattr(
        site, "get_request", lambda: (serving.wrap_socket(site.socket.accept()[0], server_side=True), "")
    )
    with pytest.raises(FetchFailed):
        fetch_preview(f"https://public.test:{site.port}/")
    monkeypatch.setattr(fetching, "_tls", lambda: ssl.create_default_context(cafile=pem))
    assert fetch_preview(f"https://public.test:{site.port}/").title == "Night & day"
    with pytest.raises(FetchFailed):
        fetch_preview(f"https://other.test:{site.port}/")


def test_the_endpoint_is_off_by_default_for_signed_in_users_and_throttled(site, client, ann, settings):
    def preview(url=site.url):
        return client.post(reverse("tagsuggest-api:preview"), {"url": url}, content_type="application/json")

    cache.clear()  # the throttle goes by primary key, which earlier tests' users have had
    client.force_login(ann)
    assert preview().status_code == 404
    settings.TAGSUGGEST = {"FETCH_PAGES": True}
    client.logout()
    assert preview().status_code == 403
    client.force_login(ann)
    client.post(reverse("tagsuggest:add"), {"url": site.url})
    assert site.requests == []

    cache.clear()
    assert preview().json() == {"title": "Night & day", "description": "Trains"}
    assert [preview(bad).json()["field"] for bad in (f"{site.url}/missing/", None, ["a"])] == ["url"] * 3
    assert [preview("").status_code for _ in range(27)][-2:] == [400, 429]
    cache.clear()


def test_which_addresses_are_public():
    """A pure function of the text: nothing is sent to any of these."""
    private = "127.0.0.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 192.0.0.100 224.0.0.1 240.0.0.1"
    private += " :: ::1 fe80::1%eth0 fec0::1 fd00::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, ["11.0.0.1", "2600::1", "64:ff9b::b00:1"]))


@pytest.mark.parametrize(
    ("body", "content_type", "found"),
    [
        ("<title>Чай</title>".encode("cp1251"), "text/html; charset=windows-1251", ("Чай", "")),
        ('<meta charset="shift_jis"><title>料理</title>'.encode("shift_jis"), "text/html", ("料理", "")),
        (b'<title>A | Site</title><meta property="og:title" content="A">', None, ("A", "")),
        (b'<meta property="og:title" content><title>\n A <b>\n</title>', None, ("A <b>", "")),
        (b'<meta property="og:description" content="B"><svg><title>Icon</title></svg>', None, ("", "B")),
    ],
)
def test_reading_a_head(body, content_type, found):
    assert read_head(body, content_type) == found
