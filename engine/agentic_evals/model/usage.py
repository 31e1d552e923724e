"""Which of its own site's files a page used, in any of its states."""

from agentic_evals.model.terms import Frozen


class Usage(Frozen):
    loaded: frozenset[str] = frozenset()
    """The URL paths of all that it asked for."""
    idle: frozenset[str] = frozenset()
    """Those of its modules in which no named function ever ran."""
    visited: frozenset[str] = frozenset()
    """Those of the idle ones that ran once a link had been followed to another route."""
    is_server_rendered: bool = False
    """It came with content, so code that the browser never loaded has a part in it."""

    def __or__(self, other: "Usage") -> "Usage":
        busy = (self.loaded - self.idle) | (other.loaded - other.idle)
        return Usage(
            loaded=self.loaded | other.loaded,
            idle=(self.idle | other.idle) - busy,
            visited=(self.visited | other.visited) - busy,
            is_server_rendered=self.is_server_rendered or other.is_server_rendered,
        )
