"""Taking out of text and URLs whatever changes from one load to the next."""

import hashlib
import re
from urllib.parse import urljoin, urlsplit

from agentic_evals.model.urls import host_of, is_loopback

_LOOPBACK_ORIGIN = re.compile(r"(?:https?|wss?)://(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_WORD = re.compile(r"[A-Za-z0-9]+")
_BUNDLER_HASH = re.compile(r"[-.](?=[\w-]{0,7}[A-Z\d])[\w-]{8}(?=\.\w+$)")
# "Step 2" names something, but counts, prices, dates and times move.
_NUMBER = re.compile(r"(?P<ordinal>(?<=[^\W\d] )\d{1,2}$)|\d[\d.,:/-]*")
_PLURAL = re.compile(r"(\* \w+?)s\b")
_WHEN = re.compile(
    r"\b(\d+|an?|a few) ?(sec|min|h|day|week|month|year)\w* ago\b|\b(just now|yesterday|today)\b"
    r"|\b(mon|tues|wednes|thurs|fri|satur|sun)day\b"
    r"|(\d\w* )?\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d+",
    re.IGNORECASE,
)


def digest(*parts: str) -> str:
    joined = "\0".join(parts).encode("utf-8", "backslashreplace")
    return hashlib.sha256(joined).hexdigest()[:12]


def looks_generated(name: str) -> bool:
    """Whether an id or a class seems to come from a tool rather than a person."""
    is_prefixed = name.startswith(("css-", "sc-", "jsx-", "svelte-", "_", ":", "radix-", "«"))
    return is_prefixed or any(map(_is_token, _WORD.findall(name)))


def stable_text(text: str) -> str:
    text = _WHEN.sub("*", _UUID.sub("*", _LOOPBACK_ORIGIN.sub("", text)))
    text = _WORD.sub(lambda word: "*" if _is_token(word[0]) else word[0], text)
    text = _NUMBER.sub(lambda number: number["ordinal"] or "*", text)
    return _PLURAL.sub(r"\1", text)


def without_numbers(text: str) -> str:
    return re.sub(r"\d+", "*", text)


def stable_url(reference: str, page_url: str) -> str:
    """A URL without its query, its build hashes, or an origin that is the app's own."""
    try:
        parts = urlsplit(urljoin(page_url, reference))
    except ValueError:
        return stable_text(reference)
    if parts.scheme not in ("http", "https"):
        return f"{parts.scheme}:"
    host = parts.hostname or ""
    is_own = host == host_of(page_url) or is_loopback(host)
    path = _BUNDLER_HASH.sub("", _UUID.sub("*", parts.path))
    path = _WORD.sub(lambda word: "*" if _is_token(word[0]) else word[0], path)
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return ("" if is_own else host) + path + route


def _is_token(word: str) -> bool:
    """Random-looking: a long number, or letters and digits that are mixed."""
    is_mixed = bool(re.search(r"\d[A-Za-z]", word)) and len(word) >= 5
    is_hex = len(word) >= 6 and bool(re.fullmatch(r"[0-9a-f]+", word))
    return is_mixed or is_hex or bool(re.search(r"\d{4}", word))
