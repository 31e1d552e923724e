"""Putting secrets into settings from the environment, and taking them out of what a page says."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from os.path import commonprefix
from typing import Any
from urllib.parse import quote, quote_plus, unquote

HIDDEN = "[secret]"
_VARIABLE = re.compile(r"\$(\$)?\{([A-Za-z_]\w*)\}")
_TOKEN = re.compile(r"[\w.~+%-]{16,}=*")
_ALWAYS_SECRET = (
    r"(?:access|refresh|id|auth|api|session|security|private|bearer|sas)[_-]?token|api[_-]?key"
    r"|(?:client|api|app)[_-]?secret|secret|passw(?:or)?d|pwd|signature|credentials?|jwt"
    r"|x-(?:amz|goog)-(?:signature|credential|security-token)|key-pair-id|awsaccesskeyid"
    r"|googleaccessid|jsessionid|phpsessid|(?:access|secret|private|subscription)[_-]?key"
)
_MAY_BE_SECRET = (
    r"[\w-]*(?:token|secret|auth|hmac|nonce)|key|sig|code|policy|sid|session(?:_?id)?|otp"
)
_IN_AN_ADDRESS = re.compile(
    rf"((?:[?&#;]|%3F|%26)(?:({_ALWAYS_SECRET})|{_MAY_BE_SECRET})(?:=|%3D))((?:(?!%26)[\w.~+/%=:*-])+)",
    re.IGNORECASE,
)
_BY_ITS_SHAPE = re.compile(r"eyJ[\w-]{8,}\.eyJ[\w.-]{8,}|(?<=://)[\w.~%+-]+:[\w.~%+!*-]+(?=@)")
_LEAST_PART = 12
"""Of a secret that was cut short, as long texts are."""


def variables_in(*texts: str) -> list[str]:
    found = (each for text in texts for each in _VARIABLE.finditer(text))
    return list(dict.fromkeys(each[2] for each in found if not each[1]))


def expanded(text: str, variables: Mapping[str, str]) -> str:
    """With each ${NAME} replaced. $${NAME} stands for itself."""
    return _VARIABLE.sub(lambda each: each[0][1:] if each[1] else variables[each[2]], text)


def tokens_among(values: Iterable[str]) -> Iterator[str]:
    """What looks random in cookies and storage, most of which is no secret."""
    for value in values:
        for token in _TOKEN.findall(value):
            if len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", token)) >= 2:
                yield token


def telling(secrets: Iterable[str], origins: Iterable[str] = ()) -> tuple[str, ...]:
    """The spellings to look for. Hiding a short word such as "password" would garble the page.

    What is part of an origin, as a tenant's name may be, is in every report anyway.
    """
    public = " ".join(f"{origin}/" for origin in origins)
    secrets = (secret for secret in secrets if secret.rstrip("/") not in public)
    distinct = (secret for secret in secrets if len(secret) >= (10 if secret.isalpha() else 6))
    spellings = {
        spelling
        for each in distinct
        for spelling in (each, quote(each, safe=""), quote_plus(each), unquote(each))
    }
    return tuple(sorted(spellings, key=lambda each: (-len(each), each)))


def without_tokens(text: str) -> str:
    """With the tokens, keys and signatures in its addresses hidden, whoever's they are."""

    def hide(found: re.Match[str]) -> str:
        value = found[3].rstrip(".:")
        # A product's code or a ticket's key is shorter than a secret of the same name.
        shortest = 16 if re.search("(?i)(key|code)(=|%3D)$", found[1]) else 8
        is_random = (
            len(value) >= shortest and re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
        )
        is_secret = found[2] or is_random or re.fullmatch(r"[^\W_]{20,}", value)
        return found[1] + HIDDEN + found[3][len(value) :] if is_secret and value else found[0]

    if "=" in text or "%3" in text:
        text = _IN_AN_ADDRESS.sub(hide, text)
    return _BY_ITS_SHAPE.sub(HIDDEN, text) if "eyJ" in text or "@" in text else text


def scrubbed(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        start = _start_of(secret)
        first, *rest = text.split(start)
        tail = secret[len(start) :]
        text = HIDDEN.join([first, *(each[len(commonprefix([each, tail])) :] for each in rest)])  # noqa: RUF071
    return without_tokens(text)


def scrubbed_data(text: str, secrets: Iterable[str]) -> Any:
    """The value of some JSON. Only its strings are searched, so that it stays what it was."""
    secrets = [
        secret
        for secret in secrets
        if json.dumps(_start_of(secret), ensure_ascii=False)[1:-1] in text
    ]

    def scrub(value: object) -> object:
        if isinstance(value, list):
            return list(map(scrub, value))
        if isinstance(value, dict):
            return {key: scrub(each) for key, each in value.items()}
        return scrubbed(value, secrets) if isinstance(value, str) else value

    return scrub(json.loads(text)) if secrets else json.loads(without_tokens(text))


def _start_of(secret: str) -> str:
    """A link that signs in begins as every other address of its site does."""
    origin = re.match(r"https?(://|%3A%2F%2F)[^/]*?(/|%2F|$)", secret)
    return secret[: len(origin[0] if origin else "") + _LEAST_PART]
