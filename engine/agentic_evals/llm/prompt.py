"""A question for a model, in parts, some of which a small or blind model can do without."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

_TOKEN = re.compile(rb" ?[A-Za-z]{1,4}| ?[\x80-\xff]{1,2}|\s+|.")
"""This errs high, since it is what a call reserves of the cap. Some models take digits singly."""
_PIXELS_IN_A_TOKEN = 700
MAX_PICTURES = 20
"""Some providers take no more in a call."""


class Need(IntEnum):
    """When a prompt is too long for the model, the parts of least need go first."""

    BACKGROUND = 0
    FURTHER = 1
    NEARER = 2
    ESSENTIAL = 3


@dataclass(frozen=True)
class Image:
    jpeg: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Part:
    text: str
    image: Image | None = None
    """The text is then its caption, and goes wherever the image goes."""
    need: Need = Need.ESSENTIAL


@dataclass(frozen=True)
class Prompt:
    system: tuple[Part, ...]
    user: tuple[Part, ...]
    reply_tokens: int
    """The most that a whole reply takes."""
    sample: int = 0
    """Each above 0 is asked for anew, and at a temperature at which replies differ."""

    @property
    def has_images(self) -> bool:
        return any(part.image for part in self.user)

    @cached_property
    def tokens(self) -> int:
        parts = (*self.system, *self.user)
        text = sum(tokens_in(part.text) for part in parts)
        pixels = sum(part.image.width * part.image.height for part in parts if part.image)
        return text + pixels // _PIXELS_IN_A_TOKEN + 20 * len(parts)

    def within(self, least: Need, vision: bool) -> Prompt:
        def kept(parts: tuple[Part, ...]) -> tuple[Part, ...]:
            return tuple(p for p in parts if p.need >= least and (vision or not p.image))

        blind = (Part("You are shown no picture. Claim nothing that only a picture could show."),)
        user = kept(self.user) + (blind if self.has_images and not vision else ())
        return Prompt(kept(self.system), user, self.reply_tokens, self.sample)

    def messages(self) -> list[dict[str, Any]]:
        content: list[dict[str, Any]] = []
        for part in self.user:
            content.append({"type": "text", "text": part.text})
            if part.image:
                url = f"data:image/jpeg;base64,{base64.b64encode(part.image.jpeg).decode()}"
                content.append({"type": "image_url", "image_url": {"url": url}})
        return [
            {"role": "system", "content": _joined(self.system)},
            # Some text-only servers take a string and nothing else.
            {"role": "user", "content": content if self.has_images else _joined(self.user)},
        ]

    def key(self, *context: object) -> str:
        asked = [*context, self.messages(), *(([self.sample]) if self.sample else [])]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()


def tokens_in(text: str) -> int:
    return len(_TOKEN.findall(text.encode(errors="replace")))


def quoted(text: str) -> str:
    """Text from a page or a model on one line, where it can close no tag and open no section."""
    plain = text.encode(errors="replace").decode()
    return json.dumps(plain, ensure_ascii=False).replace("</", "<\\/")


def _joined(parts: tuple[Part, ...]) -> str:
    return "\n\n".join(part.text for part in parts)
