"""An app's memory on disk: an index, and a file for each page's open places."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tinydb import TinyDB

from agentic_evals.model.findings import Sighting
from agentic_evals.model.memory import Memory, OpenPlace, OpenPlaces, PageMemory
from agentic_evals.model.report import RunSummary
from agentic_evals.model.terms import History
from agentic_evals.store import documents
from agentic_evals.store.database import Damaged, transaction, understood


class Update:
    """A page's file is named by its content, so nothing changes until the index is written."""

    def __init__(self, folder: Path, memory: Memory) -> None:
        self._folder = folder
        self.before = memory
        self.pages = dict(memory.pages)
        self.resolved = set(memory.resolved)
        self.runs = memory.runs
        self.histories: dict[str, History] = {}
        """Of the places of the run that is being remembered."""

    def open_on(self, key: tuple[str, str]) -> dict[str, OpenPlace]:
        return _places(self._folder, self.pages[key]) if key in self.pages else {}

    def put(
        self, key: tuple[str, str], places: dict[str, OpenPlace], findings: Iterable[str]
    ) -> None:
        if not places:
            self.pages.pop(key, None)
            return
        document, content = OpenPlaces(by_id=places), hashlib.sha256()
        for piece in documents.encoded(document):
            content.update(piece)
        path = self._folder / f"{content.hexdigest()[:24]}.json"
        if not path.exists():
            documents.write(path, document)
        self.pages[key] = PageMemory(
            site=key[0],
            route=key[1],
            file=path.name,
            places=frozenset(places),
            findings=frozenset(findings),
            has_judged=any(place.sighting.place.basis == "judged" for place in places.values()),
        )


class HistoryStore:
    def __init__(self, app_folder: Path) -> None:
        self._path = app_folder / "history.json"
        self._folder = app_folder / "history"

    def read(self) -> Memory:
        with transaction(self._path) as database, understood(self._path):
            return _memory(database)

    def runs(self) -> list[RunSummary]:
        with transaction(self._path) as database, understood(self._path):
            return [RunSummary.model_validate(row) for row in database.table("runs")]

    def open_on(self, wanted: Callable[[PageMemory], bool]) -> Iterator[Sighting]:
        """The open places of some pages. The lock is held until the last has been taken."""
        with transaction(self._path) as database:
            with understood(self._path):
                pages = [PageMemory.model_validate(row) for row in database.table("pages")]
            for page in filter(wanted, pages):
                yield from (earlier.sighting for earlier in _places(self._folder, page).values())

    def judged(self) -> tuple[Sighting, ...]:
        sightings = self.open_on(lambda page: page.has_judged)
        return tuple(sighting for sighting in sightings if sighting.place.basis == "judged")

    @contextmanager
    def updating(self) -> Iterator[Update]:
        """Change the memory, with no other process coming between the read and the write."""
        with transaction(self._path) as database:
            with understood(self._path):
                update = Update(self._folder, _memory(database))
            self._sweep(update.before)
            yield update
            database.drop_tables()
            for name, rows in (("pages", update.pages.values()), ("runs", update.runs)):
                database.table(name).insert_multiple(row.model_dump(mode="json") for row in rows)
            database.table("resolved").insert_multiple({"key": k} for k in sorted(update.resolved))

    def _sweep(self, memory: Memory) -> None:
        """What an index that was set aside names is kept with it."""
        if not any(self._path.parent.glob(f"{self._path.name}.damaged-*")):
            named = {page.file for page in memory.pages.values()}
            for path in self._folder.glob("*.json"):
                if path.name not in named:
                    with suppress(OSError):
                        path.unlink()


def _places(folder: Path, page: PageMemory) -> dict[str, OpenPlace]:
    with suppress(Damaged):
        return (documents.read(folder / page.file, OpenPlaces) or OpenPlaces()).by_id
    return {}


def _memory(database: TinyDB) -> Memory:
    return Memory.model_validate(
        {
            "pages": {(row.get("site"), row.get("route")): row for row in database.table("pages")},
            "resolved": [row.get("key") for row in database.table("resolved")],
            "runs": database.table("runs").all(),
        }
    )
