"""Whether a view was seen whole. It was only if nothing that could be a part of it is missing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from agentic_evals.model.remedies import NAME_BUTTON, NAME_BUTTON_AMONG, RAISE_TIMEOUT, SET_READY
from agentic_evals.model.text import some_of


@dataclass(frozen=True)
class PageState:
    overlay: str | None
    loaded: bool
    blank: bool
    only_loading: bool
    placeholder: str | None
    """The tag of a skeleton or of a busy region, which stands where content is to come."""
    has_indicator: bool
    """It shows a placeholder, a spinner or an empty mount point."""
    moves_like_loading: bool
    reading: list[str]
    """The addresses of the answers whose bodies it waits for."""
    streams: list[str]
    newest_silence: float
    """For how many seconds the newest of the streams that have said nothing has been open."""
    has_short_timer: bool
    has_timer: bool
    unchanged_for: float
    since_restyled: float
    asks_password: bool
    behind_wall: bool
    elements: int


@dataclass(frozen=True)
class Requests:
    awaited: list[str]
    """Those that are open, and may bring a part of the page."""
    others: list[str]
    polls: bool


class Missing(NamedTuple):
    """Something that a page still waits for."""

    what: str
    share: float
    """Of --timeout, for which it is worth waiting."""
    gap: str = ""
    """Why the view is not whole if it never comes, with the remedy."""


def missing_from(state: PageState, requests: Requests, is_ready: bool) -> Iterator[Missing]:
    """`is_ready` if the project's own sign of readiness is on the page."""
    coming = some_of([*requests.awaited, *state.reading])
    shows_loading = state.has_indicator or state.moves_like_loading
    source = some_of(state.streams) or ("its polling" if requests.polls else "")
    never_loaded = "The page never finished loading: it waits for"
    if not state.loaded:
        what = coming or some_of(requests.others) or "a resource"
        yield Missing(what, 1, f"{never_loaded} {what}. {RAISE_TIMEOUT}")
    elif coming and shows_loading:
        yield Missing(coming, 1, f"{never_loaded} {coming}. {RAISE_TIMEOUT}")
    elif coming and not is_ready:
        yield Missing(coming, 1, f"{never_loaded} {coming}. {RAISE_TIMEOUT} {SET_READY}")
    elif coming or requests.others:
        yield Missing(coming or some_of(requests.others), 1 / 6)
    elif shows_loading and source and not is_ready:
        gap = f"The page still shows that it is loading, and nothing came by {source}."
        yield Missing(source, 1, f"{gap} {RAISE_TIMEOUT} {SET_READY}")
    elif state.moves_like_loading and state.has_timer:
        yield Missing("", 1 / 3)

    if state.placeholder and not is_ready:
        gap = f"The page still shows the placeholder {state.placeholder}."
        share = 1 if state.has_timer else 1 / 3
        yield Missing("a placeholder", share, f"{gap} {RAISE_TIMEOUT} {SET_READY}")
    elif state.has_indicator:
        yield Missing("what a loading indicator stands for", 1 / 3 if state.has_timer else 1 / 6)


def barriers(state: PageState, lost: list[str], buttons: list[str]) -> Iterator[str]:
    """What keeps a part of a page from the checks however long they wait, with the remedy."""
    if state.behind_wall:
        named = '", "'.join(dict.fromkeys(button for button in buttons if '"' not in button))
        yield (
            "A dialog or a banner blocks the page at load and could not be closed, so what lies "
            f"behind it was not checked. {NAME_BUTTON_AMONG % named if named else NAME_BUTTON}"
        )
    if lost:
        words = some_of(f'"{each}"' for each in lost)
        yield (
            f"The page removes {words} once that is scrolled away from, so it could not be "
            "checked. Review it in a flow that hovers over what lies beside it."
        )
