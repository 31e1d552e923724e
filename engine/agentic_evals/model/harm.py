"""Recognising the controls and addresses that a review leaves alone."""

import re
from urllib.parse import urlsplit

_HARMFUL = re.compile(
    r"(log|sign)[\s_-]?(out|off)|delet|remov|destroy|erase|trash|purge|revoke|deactivat"
    r"|unsubscribe|discard|\breset\b|cancel[\s_-](my[\s_-])?(account|order|subscription|plan)"
    r"|abmelden|löschen|déconne|supprim|cerrar sesión|eliminar|borrar|excluir|删除|削除|ログアウト",
    re.IGNORECASE,
)


def sounds_harmful(text: str) -> bool:
    return bool(_HARMFUL.search(text))


def leads_to_harm(url: str) -> bool:
    parts = urlsplit(url)
    return sounds_harmful(f"{parts.path} {parts.query}")
