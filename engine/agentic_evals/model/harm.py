"""Recognising the controls and addresses that a review leaves alone.

With no login, only what says that it destroys or signs out. With one, all that may be an action.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from agentic_evals.model.routes import is_among, is_id
from agentic_evals.model.words import by_language

FORBID = 'Name the path that signs out under "requests": {"writes": [...]}, and sign in again.'

_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u1100-\u11ff\u3040-\u9fff\uac00-\ud7af]")
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STEMS = re.compile(
    r"delet|remov|destroy|(log|sign)(out|off)|cancel (my )?(account|order|subscription|plan)"
)
_STATE = re.compile(r"(delet|remov|destroy|eras|trash|purg|revok|deactivat|discard)ed", re.I)
_ON, _OFF = ("true", "1", "yes", "on"), ("false", "0", "no", "off", "null")
_WRITES = re.compile(
    r"\b(create|update|archive|checkout|upload|invite|favou?rite|sign ?up|(log|sign) ?in|track"
    r"|collect|analytics|telemetry|metrics|beacon|log|heartbeat|ping|events?|vitals|rum|ingest"
    r"|envelope|place order)\b"
)
_ASSET = re.compile(
    r"\.(m?[jt]sx?|vue|svelte|s?css|map|wasm|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf)$", re.I
)
_SCRIPT_SUFFIX = re.compile(r"\.(x?html?|php|aspx?|jsp|do|action|cgi|json)$", re.IGNORECASE)
_NAMES_AN_ACTION = re.compile(r"_?(action|act|do|op|operation|cmd|command|task|method|event)")
_PROVES_INTENT = re.compile(r"nonce|csrf|xsrf|authenticity|sesskey|form key")
_WORDS_OF_A_TITLE = 4


@dataclass(frozen=True)
class Link:
    """What a link's markup says of it."""

    words: str = ""
    """Its name and its text, a line for each."""
    hints: str = ""
    """Its title, id and classes, and its icon's."""
    has_method: bool = False
    """A script sends it by another method, or asks first."""
    is_nofollow: bool = False
    is_button: bool = False


@dataclass(frozen=True)
class Caution:
    has_login: bool = False
    allowed: tuple[str, ...] = ()
    """Patterns of the paths that the project knows only to read."""
    forbidden: tuple[str, ...] = ()

    def against(self, url: str, link: Link | None = None) -> str | None:
        """Why an address is left alone, if it is."""
        address, link = _Address(url), link or Link()
        if address.is_among(self.forbidden):
            return "named under requests.writes"
        if address.is_among(self.allowed) or _ASSET.search(address.path):
            return None
        said = link.hints if address.is_writing else f"{link.words} {link.hints}"
        if leads_to_harm(url) or sounds_harmful(said):
            return "sounding like deleting or signing out"
        if link.has_method:
            return "sent by a script"
        if not self.has_login:
            return None
        lines = [] if address.is_writing else link.words.split("\n")
        is_named_so = any(_begins("acts", _plain(line)) for line in lines)
        is_dressed = link.is_button and not address.only_shows
        is_doubted = link.is_nofollow or is_dressed or (is_named_so and not address.only_shows)
        return "possibly an action" if is_doubted or address.may_act else None


class _Address:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self.path = unquote(parts.path)
        self.query = unquote(parts.query)
        self.pairs = parse_qsl(parts.query, keep_blank_values=True)
        route = unquote(parts.fragment) if parts.fragment.startswith(("/", "!")) else ""
        whole = f"{_SCRIPT_SUFFIX.sub('', self.path)}/{route.lstrip('!').partition('?')[0]}"
        self.segments = list(filter(None, whole.split("/")))

    def is_among(self, patterns: Sequence[str]) -> bool:
        return is_among(f"{self.path}?{self.query}".rstrip("?"), patterns)

    @property
    def is_writing(self) -> bool:
        return bool(self.segments) and self._is_title(len(self.segments) - 1)

    def _is_title(self, index: int) -> bool:
        """Several words, directly under a part of the site that holds writings, or very many."""
        words, before = _plain(self.segments[index]).split(), self.segments[:index]
        if before and is_id(before[-1]) and not re.fullmatch(r"\d\d?|(19|20)\d\d", before[-1]):
            return False
        is_dated = all(map(is_id, before[-2:])) and len(before) > 2
        is_under = any(each.lower() in _listed("writings") for each in before)
        is_after_id = bool(before) and is_id(before[-1]) and not is_dated
        is_long = len(words) >= _WORDS_OF_A_TITLE and not _begins("acts", " ".join(words))
        is_last = index == len(self.segments) - 1
        return is_last and len(words) > 1 and ((is_under and not is_after_id) or is_long)

    @property
    def names(self) -> Iterator[str]:
        """The parts of its path that a programmer named."""
        return (each for n, each in enumerate(self.segments) if not self._is_title(n))

    @property
    def only_shows(self) -> bool:
        """It is a list, a record or a form."""
        last = self.segments[-1] if self.segments else ""
        return not last or is_id(last) or _is_for_reading(last) or self.is_writing

    @property
    def may_act(self) -> bool:
        if any(_begins("acts", _plain(each)) for each in self.names):
            return True
        *before, last = self.segments or [""]
        is_slug = len(_plain(last).split()) >= _WORDS_OF_A_TITLE
        if before and is_id(before[-1]) and not (self.only_shows or is_slug):
            return True
        for name, value in ((_plain(n), v) for n, v in self.pairs if v.lower() not in _OFF):
            is_command = _NAMES_AN_ACTION.fullmatch(name) and value and not _is_for_reading(value)
            if is_command or _begins("acts", name) or _PROVES_INTENT.search(name):
                return True
        return False


def sounds_harmful(text: str) -> bool:
    """Of a control's name or its markup."""
    plain = _plain(text)
    return bool(_STEMS.search(plain) or _pattern("signs_out", "destroys").search(plain))


def reads_harmlessly(name: str) -> bool:
    """In the name of a path or a field, "deleted" tells which records are meant."""
    return not sounds_harmful(_STATE.sub("", name))


def leads_to_harm(url: str) -> bool:
    address = _Address(url)
    if _ASSET.search(address.path):
        return False
    # A bare "deleted=true" could as well set that as filter by it.
    sets_a_flag = any(_STATE.fullmatch(n) and value.lower() in _ON for n, value in address.pairs)
    given = (f"{name} {value}" for name, value in address.pairs if value.lower() not in _OFF)
    return sets_a_flag or not all(map(reads_harmlessly, (*address.names, *given)))


def names_a_write(text: str) -> bool:
    """Whether a control's name or a path says that it stores something. It permits nothing."""
    plain = _plain(text)
    return bool(_WRITES.search(plain) or _pattern("acts").search(plain))


def _is_for_reading(name: str) -> bool:
    """Such as "edit", or a plural, which names a list."""
    words = _plain(name).split() or [""]
    is_plural = re.search(r"[^su]s$", words[-1]) and not _begins("acts", " ".join(words))
    return bool(is_plural) or words[-1] in _listed("reads") or words[0] in _listed("reads")


def _begins(kind: str, plain: str) -> bool:
    return bool(_pattern(kind).match(plain))


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    """In lower case, without accents, and with one space between its words."""
    letters = unicodedata.normalize("NFKD", _CAPITAL.sub(" ", text).casefold())
    bare = unicodedata.normalize("NFC", re.sub(r"[\u0300-\u036f]", "", letters))
    return " ".join(re.split(r"[\s!-/:-@\[-`{-~]+", bare)).strip()


@cache
def _listed(kind: str) -> frozenset[str]:
    words = (word for lists in by_language("harm").values() for word in lists.get(kind, ()))
    return frozenset(_plain(word) + ("*" if word.endswith("*") else "") for word in words)


@cache
def _pattern(*kinds: str) -> re.Pattern[str]:
    def written(word: str) -> str:
        core = " ?".join(map(re.escape, word.rstrip("*").split()))
        end = "" if word.endswith("*") else r"(?![^\W\d])"
        return core if _UNSPACED.search(word) else rf"(?<![^\W\d]){core}{end}"

    return re.compile("|".join(written(word) for kind in kinds for word in sorted(_listed(kind))))
