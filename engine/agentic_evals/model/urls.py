"""How a URL is reduced to what stays the same from run to run."""

import ipaddress
import re
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

_TRACKING = re.compile(r"utm_.*|gclid|fbclid")
_INDEX = re.compile(r"/index\.html?$")


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def is_loopback(host: str) -> bool:
    if host == "localhost" or host.endswith(".localhost"):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified


def route_of(url: str) -> str:
    """A page's name within its site: the path, the query, and a hash that is a route."""
    parts = urlsplit(url)
    route = _INDEX.sub("/", unquote(parts.path)).rstrip("/") or "/"
    query = sorted(
        (name, value)
        for name, value in parse_qsl(parts.query, keep_blank_values=True)
        if not _TRACKING.fullmatch(name)
    )
    if query:
        route += "?" + urlencode(query)
    if parts.fragment.startswith(("/", "!")) and parts.fragment.strip("/!"):
        route += "#" + parts.fragment
    return route


def without_origin(text: str, page_url: str) -> str:
    """Shorten the URLs in a text that are on a page's own origin to their paths."""
    parts = urlsplit(page_url)
    return text.replace(f"{parts.scheme}://{parts.netloc}/", "/")


def is_same_origin(url: str, other: str) -> bool:
    return urlsplit(url)[:2] == urlsplit(other)[:2]


def leads_to(reference: str, page_url: str) -> bool:
    """Whether a link names the page that it is on, rather than a part of it or nothing."""
    try:
        url = urljoin(page_url, reference)
        is_here = is_same_origin(url, page_url) and route_of(url) == route_of(page_url)
    except ValueError:
        return False
    return is_here and bool(reference) and not re.search(r"#(?![/!])", reference)
