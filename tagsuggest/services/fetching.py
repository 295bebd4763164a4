"""Reads a page's title and description, from public addresses only, within a time and a size."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPResponse
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import urljoin, urlsplit, urlunsplit

from django.utils.encoding import iri_to_uri

from tagsuggest.errors import TagsuggestError

MAX_SECONDS = 5.0
MAX_BYTES = 1_000_000
MAX_REDIRECTS = 5
MAX_TEXT = 1_000

PORTS = {"http": 80, "https": 443}
REDIRECTS = {301, 302, 303, 307, 308}
HEADERS = {"Accept": "text/html, application/xhtml+xml", "User-Agent": "django-tagsuggest", "Connection": "close"}

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # Older Pythons call most of it global.

# The system's resolver takes no timeout, so we wait for it from outside.
_resolvers = ThreadPoolExecutor(max_workers=8, thread_name_prefix="tagsuggest-dns")


class FetchFailed(TagsuggestError):
    pass


@dataclass(frozen=True)
class Preview:
    title: str
    description: str


def fetch_preview(url: str) -> Preview:
    deadline = time.monotonic() + MAX_SECONDS
    try:
        for _ in range(MAX_REDIRECTS + 1):
            with _get(url, deadline) as response:
                if response.status not in REDIRECTS:
                    return _preview_of(response)
                # http.client hands over a header's bytes as Latin-1.
                url = urljoin(url, response.getheader("Location", "").encode("latin-1").decode())
    except (OSError, HTTPException, ValueError) as error:
        # One message for all, so that the answer tells nothing about the network behind this site.
        raise FetchFailed("The page could not be reached. It must be on a public http or https address.") from error
    raise FetchFailed("The page redirects too many times.")


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv4Address):
        return ip.is_global and not ip.is_multicast and ip not in PROTOCOL_ASSIGNMENTS
    if ip in NAT64:
        return is_public(str(IPv4Address(ip.packed[-4:])))
    return ip in GLOBAL_UNICAST and ip.is_global and ip.sixtofour is None


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@contextmanager
def _get(url: str, deadline: float) -> Iterator[HTTPResponse]:
    parts = urlsplit(url)
    if parts.scheme not in PORTS or not parts.hostname:
        raise ValueError("Not an http or https URL.")
    host, port = parts.hostname, parts.port or PORTS[parts.scheme]
    with (
        _connect(host, port, deadline) as plain,
        _cut_off(plain, deadline),
        closing(HTTPConnection(host, port)) as http,
    ):
        http.default_port = PORTS[parts.scheme]
        http.sock = _tls().wrap_socket(plain, server_hostname=host) if parts.scheme == "https" else plain
        http.request("GET", iri_to_uri(urlunsplit(("", "", parts.path or "/", parts.query, ""))), headers=HEADERS)
        with http.getresponse() as response:
            yield response


def _connect(host: str, port: int, deadline: float) -> socket.socket:
    """Connects to an address that was checked, never to the name, whose next answer could differ."""
    lookup = _resolvers.submit(resolve, host)
    try:
        addresses = lookup.result(timeout=deadline - time.monotonic())
    finally:
        lookup.cancel()
    if not all(map(is_public, addresses)):
        raise ValueError("Not a public address.")
    for address in addresses:
        with suppress(OSError):
            # Half of the time, so that one dead address leaves some for the next.
            connection = socket.create_connection((address, port), max(deadline - time.monotonic(), 0.001) / 2)
            connection.settimeout(MAX_SECONDS)
            return connection
    raise ConnectionError(host)


@contextmanager
def _cut_off(connection: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's timeout restarts with every byte, so by itself it would let a server drip for ever."""

    def hang_up() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    with connection.dup() as handle:  # TLS takes the original over.
        timer = threading.Timer(deadline - time.monotonic(), hang_up)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _preview_of(response: HTTPResponse) -> Preview:
    from tagsuggest.services.page_head import read_head

    if response.status != 200:
        raise FetchFailed(f"The page answered with status {response.status}.")
    if response.headers.get_content_type() not in ("text/html", "application/xhtml+xml"):
        raise FetchFailed("The address is not a web page.")
    title, description = read_head(response.read(MAX_BYTES), response.getheader("Content-Type"))
    return Preview(title[:MAX_TEXT], description[:MAX_TEXT])
