"""Recognising the controls and addresses that a review leaves alone."""

import re
from urllib.parse import parse_qsl, urlsplit

_HARMFUL = re.compile(
    r"(log|sign)[\s_-]?(out|off)|delet|remov|destroy|erase|trash|purge|revoke|deactivat"
    r"|unsubscribe|discard|\breset\b|cancel[\s_-](my[\s_-])?(account|order|subscription|plan)"
    r"|abmelden|löschen|déconne|supprim|cerrar sesión|eliminar|borrar|excluir|删除|削除|ログアウト",
    re.IGNORECASE,
)
_STATE = re.compile(
    r"(delet|remov|destroy|eras|trash|purg|revok|deactivat|unsubscrib|discard)ed", re.IGNORECASE
)
_ON, _OFF = ("true", "1", "yes", "on"), ("false", "0", "no", "off", "null")
_WRITES = re.compile(
    r"(?<![a-z])(save|send|submit|add|create|update|apply|confirm|accept|approve|reject|archive|pay"
    r"|buy|checkout|like|vote|follow|subscribe|publish|upload|invite|mark|toggle|favou?rite|sign.?up"
    r"|log.?in|sign.?in|track|collect|analytics|telemetry|metrics|beacon|log|heartbeat|ping)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def sounds_harmful(text: str) -> bool:
    return bool(_HARMFUL.search(text))


def reads_harmlessly(name: str) -> bool:
    """In the name of a path or a field, "deleted" tells which records are meant."""
    return not sounds_harmful(_STATE.sub("", name))


def leads_to_harm(url: str) -> bool:
    parts = urlsplit(url)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    # A bare "deleted=true" could as well set that as filter by it.
    sets_a_flag = any(_STATE.fullmatch(name) and value.lower() in _ON for name, value in pairs)
    given = (f"{name} {value}" for name, value in pairs if value.lower() not in _OFF)
    return sets_a_flag or not all(map(reads_harmlessly, (parts.path, *given)))


def names_a_write(text: str) -> bool:
    """Whether a control's name or a path says that it stores something. It permits nothing."""
    return bool(_WRITES.search(_CAPITAL.sub(" ", text)))
