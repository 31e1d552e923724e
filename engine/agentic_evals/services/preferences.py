"""Small choices that outlast a session, such as the theme."""

from agentic_evals.store.preferences import recall, remember

__all__ = ["recall", "remember"]
