"""An app's memory on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tinydb import TinyDB

from agentic_evals.model.memory import Memory
from agentic_evals.model.report import RunSummary
from agentic_evals.store.database import transaction, understood


@dataclass
class Update:
    memory: Memory


class HistoryStore:
    def __init__(self, app_folder: Path) -> None:
        self._path = app_folder / "history.json"

    def read(self) -> Memory:
        with transaction(self._path) as database, understood(self._path):
            return _memory(database)

    def runs(self) -> list[RunSummary]:
        with transaction(self._path) as database, understood(self._path):
            return [RunSummary.model_validate(row) for row in database.table("runs")]

    @contextmanager
    def updating(self) -> Iterator[Update]:
        """Replace the memory, with no other process coming between the read and the write."""
        with transaction(self._path) as database:
            with understood(self._path):
                update = Update(_memory(database))
            yield update
            memory = update.memory
            database.drop_tables()
            database.table("open").insert_multiple(
                {"key": key} | place.model_dump(mode="json") for key, place in memory.open.items()
            )
            database.table("resolved").insert_multiple(
                {"key": key} for key in sorted(memory.resolved)
            )
            database.table("runs").insert_multiple(
                run.model_dump(mode="json") for run in memory.runs
            )


def _memory(database: TinyDB) -> Memory:
    return Memory.model_validate(
        {
            "open": {row.get("key"): row for row in database.table("open")},
            "resolved": [row.get("key") for row in database.table("resolved")],
            "runs": database.table("runs").all(),
        }
    )
