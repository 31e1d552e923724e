"""Telling which routes are one page with other data, as /orders/17 and /orders/18 are."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from agentic_evals.model.urls import route_of

_MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?)"
)
_ID = re.compile(
    r"-?\d+([-_:+TWZ]+\d+)*Z?"  # 17, 2026-12-01, 2026-W07
    r"|(?=\D*\d)[0-9a-f]{8,}(-[0-9a-f]{4,}){0,4}"  # a hash or a UUID
    r"|(?-i:[A-Z]{1,5}-?\d{3,})"  # INV-1042
    r"|(?=(\D*\d+[a-z]){2})([a-z]{2,5}_)?[a-z0-9]{12,}"  # cus_9s6XKzkNRiz8i3
    rf"|(\d+[-_]?)?{_MONTH}([-_]?\d+)*",
    re.IGNORECASE,
)
_PIECE = re.compile(r"(?<=[/=])[^/?&#=]+?(?=(\.html?)?([/?&#]|$))")
_NOT_A_PAGE = re.compile(
    r"\.(pdf|zip|gz|bz2|xz|tar|dmg|exe|png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|css|js|json|xml"
    r"|rss|atom|csv|txt|ics|epub|docx?|xlsx?|pptx?)$",
    re.IGNORECASE,
)
_FOR_SIGNING_IN = re.compile(
    r"(/((\w+[-_])?(log[-_]?(in|on)|sign[-_]?(in|on|up))|register|sessions?/new"
    r"|(forgot|reset)[-_]?password)|^(/#)?/(sso|auth)(/.*)?)(\.\w+)?$",
    re.IGNORECASE,
)
_PARAMETER = re.compile(r":\w+")


def pattern_of(route: str, known: Iterable[str] = ()) -> str:
    """The first of some patterns that fits a route, else the route with :id for its ids."""
    for pattern in known:
        if re.fullmatch(
            "[^/?#]+".join(map(re.escape, _PARAMETER.split(pattern))) + r"(\?.*)?", route
        ):
            return pattern
    return _PIECE.sub(lambda piece: ":id" if _ID.fullmatch(piece[0]) else piece[0], route)


def is_id(segment: str) -> bool:
    return bool(_ID.fullmatch(segment))


def is_among(route: str, patterns: Iterable[str]) -> bool:
    """In a pattern, * matches anything. /admin/* takes /admin too."""
    forms = (route, route.partition("?")[0], f"{route}/")
    return any(fnmatchcase(form, pattern) for pattern in patterns for form in forms)


def is_download(url: str) -> bool:
    return bool(_NOT_A_PAGE.search(urlsplit(url).path))


def is_for_signing_in(url: str) -> bool:
    return bool(_FOR_SIGNING_IN.search(re.sub(r"\?[^#]*", "", route_of(url))))
