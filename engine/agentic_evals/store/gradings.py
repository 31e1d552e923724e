"""The latest score of each question of an evaluation, for telling what got better or worse."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from agentic_evals.model.answers import LastScores
from agentic_evals.model.stable import digest
from agentic_evals.store.database import Damaged, locked
from agentic_evals.store.documents import read, write


def exchange(app_folder: Path, name: str, scores: Mapping[str, float]) -> dict[str, float]:
    """Remember some scores, and return those that were known before."""
    path, known = app_folder / "gradings" / f"{digest(name)}.json", None
    with locked(path):
        with suppress(Damaged):
            known = read(path, LastScores)
        earlier = known.scores if known else {}
        write(path, LastScores(scores={**earlier, **scores}))
    return earlier
