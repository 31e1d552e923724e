"""Small choices that outlast a session, such as the theme."""

from tinydb import where

from agentic_evals.store.database import transaction
from agentic_evals.store.home import home


def recall(name: str) -> str | None:
    with transaction(home() / "preferences.json") as database:
        found = database.table("preferences").search(where("name") == name)
    return str(found[0]["value"]) if found else None


def remember(name: str, value: str) -> None:
    with transaction(home() / "preferences.json") as database:
        database.table("preferences").upsert({"name": name, "value": value}, where("name") == name)
