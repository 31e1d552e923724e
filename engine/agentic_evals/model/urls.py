"""How a URL is reduced to what stays the same from run to run."""

import ipaddress
import re
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

_TRACKING = re.compile(r"utm_.*|gclid|fbclid")
_INDEX = re.compile(r"/index\.html?$")
_HOST = re.compile(r"(localhost|\[[0-9a-f:]+\]|[\w-]+(\.[\w-]+)+|[\w-]+(?=:\d))(:\d+)?([/?#].*)?")
_FILE_NAME = re.compile(r"\.(x?html?|pdf|svg|png|txt|json|xml|gz)$")


def with_scheme(text: str) -> str | None:
    """The URL that some text stands for, if it looks like one."""
    if re.match(r"https?://", text, re.IGNORECASE):
        return text
    address = f"localhost{text}" if re.match(r":\d", text) else text
    found = _HOST.fullmatch(address.lower())
    if not found or _FILE_NAME.search(found[1]):
        return None
    has_own_port = found[3] not in (None, ":443")
    return f"{'http' if has_own_port or is_loopback(found[1].strip('[]')) else 'https'}://{address}"


def origin_of(url: str) -> str:
    """As a browser writes it, or nothing for what is not a valid http or https URL."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return ""
    if not host or parts.scheme not in ("http", "https"):
        return ""
    is_usual = port in (None, 80 if parts.scheme == "http" else 443)
    return (
        f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{'' if is_usual else f':{port}'}"
    )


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


def loopback_port(url: str) -> int | None:
    return (urlsplit(url).port or 80) if origin_of(url) and is_loopback(host_of(url)) else None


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


def path_of(url: str) -> str:
    """Its route without a query, which is the same for one page with other filters."""
    return re.sub(r"\?[^#]*", "", route_of(url))


def within_origin(url: str) -> str:
    return urlsplit(url)._replace(scheme="", netloc="").geturl() or "/"


def without_origin(text: str, page_url: str) -> str:
    """Shorten the URLs in a text that are on a page's own origin to their paths."""
    parts = urlsplit(page_url)
    return text.replace(f"{parts.scheme}://{parts.netloc}/", "/")


def is_same_origin(url: str, other: str) -> bool:
    return urlsplit(url)[:2] == urlsplit(other)[:2]


def is_same_site(url: str, other: str) -> bool:
    """Whether two hosts are one, or neighbours such as app.shop.example and api.shop.example."""
    first, second = (host_of(each) for each in (url, other))
    if is_loopback(first) or is_loopback(second):
        return is_loopback(first) and is_loopback(second)
    domains = ({host, host.partition(".")[2]} for host in (first, second))
    return first == second or any("." in each for each in set.intersection(*domains))


def leads_to(reference: str, page_url: str) -> bool:
    """Whether a link names the page that it is on, rather than a part of it or nothing."""
    try:
        url = urljoin(page_url, reference)
        is_here = is_same_origin(url, page_url) and route_of(url) == route_of(page_url)
    except ValueError:
        return False
    return is_here and bool(reference) and not re.search(r"#(?![/!])", reference)
