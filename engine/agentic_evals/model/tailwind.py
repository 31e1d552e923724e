"""The parts of a Tailwind class."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

_UTILITY = re.compile(
    r"(?P<variants>(?:(?:[^\[\]:]|\[[^\]]*\])+:)*)(?P<before>!?)"
    r"(?P<kind>ring-offset|border(?:-[trblxyse](?=-))?|(?:min|max)-[wh]|gap-[xy]|space-[xy]|[a-z]+)"
    r"-(?P<value>\[.+\]|\(.+\)|[\w.-]+)(?P<opacity>/[\d.]+)?(?P<after>!?)"
)
_CLASS_IN_SELECTOR = re.compile(r"\.((?:\\[\da-f]{1,6} ?|\\.|[\w-])+)")

COLOUR_KINDS = re.compile(r"text|bg|border(-\w)?|ring|outline|placeholder|fill|stroke|decoration")


@dataclass(frozen=True)
class Utility:
    """Such as `dark:hover:text-gray-600/80`."""

    variants: str
    before: str
    kind: str
    value: str
    opacity: str
    after: str

    @classmethod
    def read(cls, name: str) -> Utility | None:
        found = _UTILITY.fullmatch(name)
        return cls(**found.groupdict("")) if found else None

    def __str__(self) -> str:
        return f"{self.variants}{self.before}{self.kind}-{self.value}{self.opacity}{self.after}"

    @property
    def is_dark(self) -> bool:
        return "dark" in self.variants.split(":")

    @property
    def in_dark(self) -> Utility:
        return self if self.is_dark else replace(self, variants=f"dark:{self.variants}")

    @property
    def arbitrary(self) -> str | None:
        """The CSS between its brackets."""
        if not self.value.startswith("["):
            return None
        return re.sub(r"^(color|length):", "", self.value[1:-1]).replace("_", " ")

    @property
    def alpha(self) -> float:
        return float(self.opacity[1:]) / 100 if re.fullmatch(r"/\d+", self.opacity) else 1

    def valued(self, value: str) -> Utility:
        """With another value, and opaque."""
        return replace(self, value=value, opacity="")


def classes_in(selector: str) -> list[str]:
    """The longest first, which in Tailwind's selectors is the utility itself."""

    def unescaped(found: re.Match[str]) -> str:
        return chr(min(int(found[1], 16), 0x10FFFF)) if found[1] else found[2]

    names = _CLASS_IN_SELECTOR.findall(selector)
    plain = (re.sub(r"\\(?:([\da-f]{1,6}) ?|(.))", unescaped, name) for name in names)
    return sorted(plain, key=len, reverse=True)
