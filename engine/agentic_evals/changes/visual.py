"""What looks different from an earlier commit, with the same data and at the same time of day."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path, PurePosixPath

from pydantic import ValidationError

from agentic_evals.browser.launch import Browser
from agentic_evals.changes.reference import Stored
from agentic_evals.changes.regions import Region, Side, around, differing_pixels, regions
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.evidence import Picture, Screenshot
from agentic_evals.model.plan import Page
from agentic_evals.model.snapshots import Snapshot, Snapshots, VisualChange
from agentic_evals.model.stable import digest
from agentic_evals.model.terms import Box, Viewport
from agentic_evals.model.text import count, some_of
from agentic_evals.project.files import write_atomically
from agentic_evals.review.screenshots import outlined
from agentic_evals.review.snapshots import take_snapshot
from agentic_evals.review.view import read_view, take_screenshot

MAX_CHANGES = 12
_THE_PAGE = "The page"
_BUNDLE = re.compile(r"(?![A-Z][A-Za-z\d]*\.js$).*\.[cm]?js")
"""A plain script is taken for a bundler's unless it is named as a component is."""


class VisualComparison:
    def __init__(
        self, browser: Browser, url_for: Callable[[Page], str], folder: Path, changed: Sequence[str]
    ) -> None:
        """Its pictures go into the session's `folder`. `changed` has the files that differ."""
        self._browser = browser
        self._url_for = url_for
        self._folder = folder
        self._changed = changed
        self._changes: dict[str, VisualChange] = {}
        self._unshown: set[str] = set()
        self._uncompared: dict[str, list[str]] = defaultdict(list)

    @property
    def changes(self) -> tuple[VisualChange, ...]:
        return tuple(self._changes.values())

    @property
    def notes(self) -> list[str]:
        notes = [
            f"The looks of {some_of(views)} were not compared, since {why}."
            for why, views in self._uncompared.items()
        ]
        if self._unshown:
            more = count(len(self._unshown), "more component")
            notes.append(f"{more} may look different: {some_of(sorted(self._unshown), 10)}.")
        return notes

    async def add(self, before: Stored, after: Stored) -> None:
        page = after.result.page
        old, new = await asyncio.gather(
            *(asyncio.to_thread(_views, side) for side in (before, after))
        )
        if not old:
            self._uncompared["their earlier pictures are not stored"].append(page.url)
        # At rest before any state, and the widest first.
        for key in sorted(
            old.keys() & new.keys(), key=lambda key: (bool(key[1]), -key[0].width, key[1])
        ):
            try:
                sides = _side(before, old[key]), _side(after, new[key])
                await self._compare(page, key[0], *sides)
            except (OSError, NotReviewed):
                self._uncompared["a picture could not be had"].append(page.url)

    async def _compare(self, page: Page, viewport: Viewport, before: Side, after: Side) -> None:
        state = after.snapshot.state
        is_final = bool(state or page.flow)
        found = await asyncio.to_thread(regions, before, after, not is_final)
        names = set(map(self._component, found))
        is_news = bool(names - self._changes.keys())
        if is_news and len(self._changes) >= MAX_CHANGES:
            self._unshown |= names - self._changes.keys()
            found = [region for region in found if self._component(region) in self._changes]
        elif found and not is_final and (is_news or not self._has_same_data(before, after)):
            after, found = await self._as_of_then(page, viewport, before)
        if found and not self._has_same_data(before, after):
            view = f"{page.url} {state}" if state else page.url
            self._uncompared["their data differs, and cannot be played back"].append(view)
            return
        by_component: dict[str, list[Region]] = defaultdict(list)
        for region in found:
            by_component[self._component(region)].append(region)
        for name, own in by_component.items():
            if known := self._changes.get(name):
                urls = tuple(dict.fromkeys((*known.urls, page.url)))
                self._changes[name] = known.model_copy(update={"urls": urls})
            elif len(self._changes) < MAX_CHANGES:
                self._changes[name] = await asyncio.to_thread(
                    self._shown, name, own, page, before, after
                )
            else:
                self._unshown.add(name)

    @staticmethod
    def _has_same_data(before: Side, after: Side) -> bool:
        return before.snapshot.has_data_of(after.snapshot.answers)

    async def _as_of_then(
        self, page: Page, viewport: Viewport, before: Side
    ) -> tuple[Side, list[Region]]:
        """What differs between two such loads is the page's own whim, and no change of its code."""
        first, second = await asyncio.gather(
            *(self._load(page, viewport, before.snapshot) for _ in range(2))
        )
        found = await asyncio.to_thread(regions, before, first)
        restless = [region.after for region in await asyncio.to_thread(regions, first, second)]
        if any(region.what == "drawn differently" for region in found):
            restless += filter(None, [await asyncio.to_thread(differing_pixels, first, second)])
        return first, [region for region in found if not any(map(region.after.overlaps, restless))]

    async def _load(self, page: Page, viewport: Viewport, then: Snapshot) -> Side:
        async with self._browser.open(self._url_for(page), viewport, as_of=then) as tab:
            view = await read_view(page, tab)
            await take_screenshot(view, tab)
            await take_snapshot(view, tab)
        if not view.snapshot:
            raise NotReviewed("It gave no picture.")
        return Side(*view.snapshot)

    def _component(self, region: Region) -> str:
        if not region.shape:
            return _THE_PAGE
        return component_among(region.shape.files.splitlines(), self._changed) or region.shape.label

    def _shown(
        self, name: str, own: list[Region], page: Page, before: Side, after: Side
    ) -> VisualChange:
        in_sight = [region for region in own if after.snapshot.area.overlaps(region.after)]
        change = VisualChange(
            component=name,
            what=", ".join(what for what, _ in Counter(r.what for r in own).most_common(2)),
            url=page.url,
            route=page.story.label if page.story else page.url if page.flow else page.route,
            viewport=after.snapshot.viewport,
            state=after.snapshot.state,
            region=around([region.after for region in in_sight or own]),
            urls=(page.url,),
        )
        if not in_sight:
            return change
        box = around([box for region in in_sight for box in (region.before, region.after)])
        # A line of text has a box as wide as the page, of which little may have changed.
        box = differing_pixels(before, after, box) or box
        pictures = {"before": self._picture(before, box), "after": self._picture(after, box)}
        crops, names = outlined(pictures.values()), {}
        for when, picture in pictures.items():
            names[when] = f"evidence/looks-{digest(name)}-{when}.png"
            write_atomically(self._folder / names[when], crops[picture][0])
        return change.model_copy(update=names)

    @staticmethod
    def _picture(side: Side, box: Box) -> Picture:
        return Picture(Screenshot(side.png, side.snapshot.area), box)


def component_among(files: Sequence[str], changed: Sequence[str]) -> str | None:
    """Of the files that made an element, the innermost that has changed. A bundle names none."""
    own = (file for file in files if any(f"/{name}".endswith(f"/{file}") for name in changed))
    written = (file for file in files if not _BUNDLE.fullmatch(PurePosixPath(file).name))
    if not (file := next(chain(own, written), None)):
        return None
    path = PurePosixPath(file)
    is_unnamed = path.stem.lstrip("+") in ("index", "page", "layout", "route") and path.parent.name
    return f"{path.parent.name}/{path.stem}" if is_unnamed else path.stem


def _views(stored: Stored) -> dict[tuple[Viewport, str], Snapshot]:
    snapshots: Iterable[Snapshot] = ()
    with suppress(OSError, ValidationError):
        listed = (stored.folder / stored.result.snapshots).read_bytes()
        snapshots = Snapshots.model_validate_json(listed).views
    return {
        (Viewport(*map(int, view.viewport.split("x"))), view.state or ""): view
        for view in snapshots
    }


def _side(stored: Stored, snapshot: Snapshot) -> Side:
    return Side(snapshot, (stored.folder / snapshot.picture).read_bytes())
