"""A project's design tokens: its CSS variables, and its Tailwind theme."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from agentic_evals.model.colour import from_css
from agentic_evals.project.syntax.modules import Module
from agentic_evals.project.texts import Text, Texts

_AT_THE_ROOT = re.compile(r"(:root|html|body|:host)")
_IN_THE_DARK = re.compile(
    r"""(:root|html|body)?(\.(theme-)?dark[\w-]*|\[[\w-]+=["']?dark["']?\])"""
)
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,[^()]*)?\)")
_MAX_VARIABLES = 8
_SECTIONS_OF_VERSION_3 = {"colors": "--color", "fontSize": "--text", "spacing": "--spacing"}
_NAMES_OF_PARTS = {
    "color": r"\b(text|ink|fg|foreground)\b",
    "background": r"\b(bg|background|surface|paper)\b",
    "border": r"\b(border|line|divider|outline|ring)\b",
}
_REM = 16


@dataclass
class Theme:
    light: dict[str, str] = field(default_factory=dict)
    """Values by variable. Tailwind 3's theme is put under the names that version 4 has."""
    dark: dict[str, str] = field(default_factory=dict)
    """Those that differ in the dark theme."""
    own: set[str] = field(default_factory=set)
    """The variables that the project defines, rather than Tailwind."""
    is_tailwind: bool = False
    has_dark_variant: bool = False
    """`dark:` follows the project's own dark theme, if it has one."""

    def value(self, css: str, is_dark: bool = False) -> str:
        """With its variables filled in."""
        values = self.light | self.dark if is_dark else self.light
        for _ in range(_MAX_VARIABLES):
            css = _VARIABLE.sub(lambda used: values.get(used[1], ""), css)[:1000]
        return css

    def colour(self, variable: str, is_dark: bool = False) -> str | None:
        return colour_in(self.value(f"var({variable})", is_dark))

    def pixels(self, variable: str) -> float | None:
        return pixels_in(self.value(f"var({variable})"))

    def tokens_for(self, property_name: str) -> list[str]:
        """The project's own variables, but for those whose names are of another part of a box."""
        part = "color" if property_name == "color" else property_name.partition("-")[0]
        others = [names for own, names in _NAMES_OF_PARTS.items() if own != part]
        return [name for name in sorted(self.own) if not any(re.search(o, name) for o in others)]

    def palette(self, is_dark: bool = False) -> dict[str, str]:
        """Tailwind's colours, by their names in classes."""
        names = (name for name in self.light if name.startswith("--color-"))
        found = ((name.removeprefix("--color-"), self.colour(name, is_dark)) for name in names)
        return {name: colour for name, colour in found if colour}


def colour_in(value: str) -> str | None:
    """A token may hold only the channels of `hsl()` or `rgb()`."""
    if re.fullmatch(r"[\d.]+(deg)?,? +[\d.]+%,? +[\d.]+%", value):
        value = f"hsl({value})"
    elif re.fullmatch(r"\d+,? +\d+,? +\d+", value):
        value = f"rgb({value})"
    return from_css(value)


def pixels_in(value: str) -> float | None:
    found = re.fullmatch(r"(\d*\.?\d+)(px|rem)", value.strip())
    return float(found[1]) * (_REM if found[2] == "rem" else 1) if found else None


@lru_cache(maxsize=4)
def theme_of(texts: Texts) -> Theme:
    theme = Theme()
    sheets = [text for text in texts.searched if text.name.endswith((".css", ".scss"))]
    entry = next(
        (t for t in sheets if re.search(r"""@tailwind |["']tailwindcss["'/]""", t.content)), None
    )
    if entry:
        theme.is_tailwind = True
        _read_tailwind(theme, (texts.folder / entry.name).parent)
    built_in, is_by_class = dict(theme.light), False
    for text in texts.searched:
        if entry and re.search(r"(^|/)tailwind\.config\.\w+$", text.name):
            _read_config(theme, text)
            theme.has_dark_variant |= "darkMode" in text.content
    for text in (text for text in sheets if "--" in text.content):
        theme.has_dark_variant |= bool(re.search(r"@(custom-)?variant dark\b", text.content))
        for name, value, where in _variables(text.content):
            if name.endswith("*"):
                theme.light = {n: v for n, v in theme.light.items() if not n.startswith(name[:-1])}
            else:
                (theme.dark if where else theme.light)[name] = value
                is_by_class |= where == "class"
    theme.own = {name for name, value in theme.light.items() if built_in.get(name) != value}
    theme.has_dark_variant = theme.is_tailwind and (theme.has_dark_variant or not is_by_class)
    return theme


def _read_tailwind(theme: Theme, folder: Path) -> None:
    installed = (path / "node_modules" / "tailwindcss" for path in (folder, *folder.parents))
    if not (package := next(filter(Path.is_dir, installed), None)):
        return
    for name in ("theme.css", "src/public/colors.js", "stubs/config.full.js"):
        if (package / name).is_file():
            text = Text(name, (package / name).read_text(encoding="utf-8", errors="replace"))
            if name.endswith(".css"):
                theme.light |= {name: value for name, value, _ in _variables(text.content)}
            elif "colors" in name:
                objects = Module(text).objects()
                theme.light |= dict(_flat("--color", max(objects, key=len, default={})))
            else:
                _read_config(theme, text)


def _read_config(theme: Theme, text: Text) -> None:
    own = next((found["theme"] for found in Module(text).objects() if found.get("theme")), None)
    if not isinstance(own, dict):
        return
    for section, prefix in _SECTIONS_OF_VERSION_3.items():
        if own.get(section):
            theme.light = {n: v for n, v in theme.light.items() if not n.startswith(f"{prefix}-")}
        for part in (own, own.get("extend")):
            theme.light |= dict(_flat(prefix, part.get(section))) if isinstance(part, dict) else {}


def _flat(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(name if key == "DEFAULT" else f"{name}-{key}", inner)
    elif isinstance(value, list) and value:
        yield from _flat(name, value[0])
    elif isinstance(value, str):
        yield name, re.sub(r"\s*/\s*<alpha-value>", "", value)


def _variables(
    css: Any, where: str | None = None, media: str = ""
) -> Iterator[tuple[str, str, str]]:
    """Each with its value, and with "class" or "media" if that is how it belongs to the dark."""
    import tinycss2

    if isinstance(css, str):
        # Tailwind's way to drop a part of its theme is no CSS.
        css = re.sub(r"(--[\w-]*)\*(?=\s*:)", r"\1\\*", css)
    for rule in tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "declaration" and where is not None and rule.name.startswith("--"):
            yield rule.name, tinycss2.serialize(rule.value).strip(), where
        elif rule.type == "at-rule" and rule.content:
            is_dark = re.search(r"prefers-color-scheme:\s*dark", tinycss2.serialize(rule.prelude))
            if rule.lower_at_keyword == "theme":
                yield from _variables(rule.content, "")
            elif rule.lower_at_keyword == "layer" or is_dark:
                inner = "media" if is_dark else media
                yield from _variables(rule.content, None if where is None else inner, inner)
        elif rule.type == "qualified-rule":
            selectors = [each.strip() for each in tinycss2.serialize(rule.prelude).split(",")]
            if any(map(_AT_THE_ROOT.fullmatch, selectors)):
                yield from _variables(rule.content, media)
            elif any(map(_IN_THE_DARK.fullmatch, selectors)):
                yield from _variables(rule.content, "class")
