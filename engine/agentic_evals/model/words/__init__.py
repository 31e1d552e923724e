"""The words that rules and probes look for, as data by language."""

import re
import tomllib
from functools import cache
from pathlib import Path

from agentic_evals.model.dom import Element

_REFERENCE = re.compile(r"<<(\w+)>>")


@cache
def by_language(file: str) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name(f"{file}.toml").read_text("utf-8"))


def phrases(name: str, element: Element) -> re.Pattern[str]:
    """A list in an element's language. English is added, since it turns up on any page."""
    declared = _language_of(element)
    return _compiled(name, declared if declared in by_language("phrases") else "en")


def has_words_for(name: str, element: Element) -> bool:
    """Without a list in an element's language, that none of the words is there proves nothing."""
    return name in by_language("phrases").get(_language_of(element), {})


def _language_of(element: Element) -> str:
    lineage = (outer.attributes.get("lang") for outer in (element, *element.ancestors()))
    return next(filter(None, lineage), "en").partition("-")[0].strip().lower()


def in_any_language(name: str) -> str:
    """A list as a pattern's source, for where the page's own claim to a language is not read."""
    return _source(name, tuple(by_language("phrases")))


@cache
def _compiled(name: str, language: str) -> re.Pattern[str]:
    return re.compile(_source(name, tuple(dict.fromkeys([language, "en"]))), re.IGNORECASE)


def _source(name: str, languages: tuple[str, ...]) -> str:
    tables = (by_language("phrases")[language] for language in languages)
    patterns = [pattern for table in tables for pattern in table.get(name, ())]
    if not patterns:
        raise KeyError(f"phrases.toml has no list {name}.")
    return _REFERENCE.sub(lambda used: f"(?:{_source(used[1], languages)})", "|".join(patterns))
