"""Colours, sizes and spacing in the source that stray from the project's own tokens."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from agentic_evals.evals.api import Checked, Depth, Result, measured_files
from agentic_evals.evals.files import Files, Setup
from agentic_evals.evals.shared.contrast import keeps_contrast
from agentic_evals.model.colour import contrast, difference, from_css
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.tailwind import COLOUR_KINDS, Utility
from agentic_evals.project.syntax.class_names import class_lists
from agentic_evals.project.syntax.modules import COMPONENT, Module
from agentic_evals.project.syntax.parsing import Span
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.project.syntax.templates import styles_in
from agentic_evals.project.texts import Text, Texts
from agentic_evals.project.theme import Theme, colour_in, pixels_in, theme_of

Kind = Literal["colour", "size", "spacing"]

_WHY = "A value of its own misses every change to the theme, and makes the design a little uneven."
RULES: dict[Kind, Rule] = {
    "colour": Rule(
        id="off-token-colour",
        title="Colours stray from the theme",
        why=_WHY,
        severity="minor",
        test="A Tailwind class in brackets, or a declaration, has a colour that a token has or "
        "nearly has. Black and white are exempt, and so is a token that may cost contrast. Always "
        "advice.",
    ),
    "size": Rule(
        id="off-token-size",
        title="Font sizes stray from the theme",
        why=_WHY,
        severity="minor",
        test="A font size is written out, and is within a fifth of a token's. Always advice.",
    ),
    "spacing": Rule(
        id="off-token-spacing",
        title="Spacing strays from the theme",
        why=_WHY,
        severity="minor",
        test="A margin, padding or gap of 4 px or more is written out, and is within a fifth of a "
        "token's. Always advice.",
    ),
}

_NEAR_COLOUR = 0.05
_USUAL_PAIRINGS = ("#ffffff", "#f3f4f6", "#18181b", "#000000")
_FAINTEST_PAIRING = 2
_NEAR_LENGTH = 0.2
_HAIRLINE = 4
_FEWEST_TOKENS = 3
_SPACING_KINDS = re.compile(r"[pm][trblxyse]?|gap(-[xy])?|space-[xy]")
_PROPERTIES: dict[Kind, str] = {
    "colour": r"color|background(-color)?|border(-\w+)?-color|fill|stroke",
    "size": r"font-size",
    "spacing": r"(margin|padding)(-[a-z-]+)?|(row-|column-)?gap",
}
_TOKEN_NAMES = {"size": re.compile(r"--text-(?!.*--)|font|fs-"), "spacing": re.compile(r"spac|gap")}
_TAILWIND_STEPS = (1, 1.5, 2, 2.5, 3, 3.5, *range(4, 13), 14, *range(16, 97, 4))


@dataclass(frozen=True)
class _Stray:
    kind: Kind
    at: int
    written: str
    token: str
    is_same: bool


def _setup(files: Files) -> Setup:
    is_app = bool(files.signals.frameworks) and any(map(COMPONENT.search, files.names))
    theme = theme_of(Texts(files.folder)) if is_app else Theme()
    if theme.is_tailwind:
        return Setup(why="your Tailwind theme")
    has_tokens = len(theme.own) >= _FEWEST_TOKENS
    return Setup(why="your CSS variables" if has_tokens else "", applies=has_tokens)


@measured_files(agent="visual-design", rules=list(RULES.values()), depth=Depth.FULL, _setup=_setup)
def design_tokens(files: Files) -> Iterator[Result]:
    """Colours, font sizes and spacing that stray from your Tailwind theme or CSS variables."""
    texts = Texts(files.folder)
    theme = theme_of(texts)
    own = [text for text in texts.searched if not texts.is_built(text.name)] if files.names else []
    for text in own:
        for stray in (*_in_classes(text, theme), *_in_declarations(text, theme)):
            line, column = text.position(stray.at)
            likeness = "the same as" if stray.is_same else "nearly the same as"
            yield Observation(
                rule=RULES[stray.kind],
                verdict="advice",
                file=text.name,
                line=line + 1,
                column=column + 1,
                subject=stray.written,
                detail=f"{stray.written} is {likeness} {stray.token}.",
                fix=f"Change `{stray.written}` to `{stray.token}`.",
            )
    yield Checked(frozenset(texts.folder / text.name for text in own))


def _in_classes(text: Text, theme: Theme) -> Iterator[_Stray]:
    if not (theme.is_tailwind and "-[" in text.content) or text.name.endswith("css"):
        return
    tags = {pair: tag for tag in Module(text).tags for pair in _class_names(tag)}
    for (name, span), tag in tags.items():
        utility = Utility.read(name)
        if not (utility and (value := utility.arbitrary)):
            continue
        kind: Kind | None = None
        if COLOUR_KINDS.fullmatch(utility.kind) and from_css(value):
            kind = "colour"
        elif utility.kind == "text" or _SPACING_KINDS.fullmatch(utility.kind):
            kind = "size" if utility.kind == "text" else "spacing"
        if not kind:
            continue
        tokens = _classes(kind, theme, utility.is_dark)
        if kind == "colour":
            is_on_page = utility.kind != "bg" and not utility.is_dark
            tokens = _harmless(value, tokens, _paired_by_class(utility, tag, theme), is_on_page)
        if found := _nearest(kind, value, tokens):
            yield _Stray(kind, span.start, name, str(replace(utility, value=found[0])), found[1])


def _class_names(tag: Tag) -> Iterator[tuple[str, Span]]:
    return (pair for some in class_lists(tag) for own in some for pair in own.each_name())


def _paired_by_class(utility: Utility, tag: Tag, theme: Theme) -> Iterator[str | None]:
    """The colours of the texts within a background, or of the backgrounds around anything else."""
    kind, others = ("text", tag.descendants()) if utility.kind == "bg" else ("bg", tag.ancestors())
    for name, _ in (pair for other in (tag, *others) for pair in _class_names(other)):
        if (paired := Utility.read(name)) and paired.kind == kind:
            value = paired.arbitrary or f"var(--color-{paired.value})"
            yield from (colour_in(theme.value(value, is_dark)) for is_dark in (False, True))


def _harmless(
    value: str, tokens: dict[str, str], paired: Iterable[str | None], is_on_page: bool
) -> dict[str, str]:
    """The tokens that cost no contrast. A file shows only some of the colours that one meets."""
    if not (colour := from_css(value)):
        return {}
    met = {usual for usual in _USUAL_PAIRINGS if contrast(colour, usual) >= _FAINTEST_PAIRING}
    met |= {*filter(None, paired), *(["#ffffff"] if is_on_page else [])}
    return {
        name: own
        for name, own in tokens.items()
        if own and all(keeps_contrast(colour, own, other) for other in met)
    }


def _classes(kind: Kind, theme: Theme, is_dark: bool) -> dict[str, str]:
    """The values that a class may name, the project's own first."""
    prefix = {"colour": "--color-", "size": "--text-", "spacing": "--spacing-"}[kind]
    names = sorted(
        (n for n in theme.light if n.startswith(prefix)), key=lambda n: n not in theme.own
    )
    values = {name.removeprefix(prefix): _value(kind, name, theme, is_dark) for name in names}
    if kind == "spacing" and (step := theme.pixels("--spacing")):
        values |= {f"{number:g}": f"{number * step}px" for number in _TAILWIND_STEPS}
    return {name: value for name, value in values.items() if "--" not in name}


def _in_declarations(text: Text, theme: Theme) -> Iterator[_Stray]:
    import tinycss2

    if text.name.endswith(("css", ".less")):
        sheets = [Span(0, len(text.content))]
    else:
        sheets = styles_in(Module(text).tags) if text.name.endswith((".vue", ".svelte")) else []
    for sheet in sheets:
        css = Text("", sheet.within(text.content))
        blocks = [tinycss2.parse_blocks_contents(css.content, True, True)]
        for rule, block in ((inner, own) for own in blocks for inner in own):
            if getattr(rule, "content", None):
                # What is for another theme or for print has other values than the tokens.
                if not re.search("dark|print", tinycss2.serialize(rule.prelude)):
                    blocks.append(tinycss2.parse_blocks_contents(rule.content, True, True))
            elif rule.type == "declaration":
                value = tinycss2.serialize(rule.value).strip()
                at = sheet.start + css.offset(rule.source_line - 1, rule.source_column - 1)
                for kind in (
                    k for k, names in _PROPERTIES.items() if re.fullmatch(names, rule.lower_name)
                ):
                    tokens = _variables(kind, rule.lower_name, theme)
                    if kind == "colour":
                        is_ground = rule.lower_name.startswith("background")
                        paired = _paired_in_block(block, is_ground, theme)
                        tokens = _harmless(value, tokens, paired, not is_ground)
                    if found := _nearest(kind, value, tokens):
                        written = f"{rule.name}: {value}"
                        yield _Stray(kind, at, written, f"{rule.name}: {found[0]}", found[1])


def _paired_in_block(block: Iterable[Any], is_ground: bool, theme: Theme) -> Iterator[str | None]:
    import tinycss2

    names = ("color",) if is_ground else ("background", "background-color")
    for rule in block:
        if rule.type == "declaration" and rule.lower_name in names:
            yield colour_in(theme.value(tinycss2.serialize(rule.value).strip()))


def _variables(kind: Kind, property_name: str, theme: Theme) -> dict[str, str]:
    is_colour = kind == "colour"
    names = (
        theme.tokens_for(property_name)
        if is_colour
        else filter(_TOKEN_NAMES[kind].search, sorted(theme.own))
    )
    return {f"var({name})": _value(kind, name, theme) for name in names}


def _value(kind: Kind, variable: str, theme: Theme, is_dark: bool = False) -> str:
    return (
        (theme.colour(variable, is_dark) or "")
        if kind == "colour"
        else theme.value(f"var({variable})")
    )


def _nearest(kind: Kind, value: str, tokens: dict[str, str]) -> tuple[str, bool] | None:
    """With whether it is the very same. What is near no token is taken to be meant."""
    if kind == "colour":
        colour = from_css(value)
        if not colour or colour in ("#000000", "#ffffff"):
            return None
        gaps = {name: difference(colour, own) for name, own in tokens.items() if own}
        limit = _NEAR_COLOUR
    else:
        if (length := pixels_in(value) or 0) < _HAIRLINE:
            return None
        lengths = {name: pixels_in(own) for name, own in tokens.items()}
        gaps = {name: abs(own - length) / length for name, own in lengths.items() if own}
        limit = _NEAR_LENGTH
    best = min(gaps, key=gaps.__getitem__, default=None)
    return (best, not gaps[best]) if best and gaps[best] <= limit else None
