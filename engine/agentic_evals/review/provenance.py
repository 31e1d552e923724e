"""Recording which code and which server a page's result came from."""

from functools import cache
from pathlib import Path

from agentic_evals.model.plan import Page
from agentic_evals.model.report import PageResult
from agentic_evals.model.urls import loopback_port, with_scheme
from agentic_evals.project import code_version
from agentic_evals.project.root import Project, is_too_wide


class Provenance:
    def __init__(self, project: Project) -> None:
        self._project = project
        urls = filter(None, map(with_scheme, project.config.usual_targets))
        self._ports = set(filter(None, map(loopback_port, urls)))
        self._version = cache(self._version_of)

    def stamped(self, result: PageResult) -> PageResult:
        stamp = {"code": self._code(result.page), "is_stray": self._is_stray(result.page)}
        views = {
            name: conditions.model_copy(update=stamp) for name, conditions in result.views.items()
        }
        return result.model_copy(update={"views": views})

    def _is_stray(self, page: Page) -> bool:
        port = None if page.folder else loopback_port(page.address)
        return bool(port and self._ports) and port not in self._ports

    def _code(self, page: Page) -> str:
        """What is deployed elsewhere need not be the code that is here."""
        return self._version(page.folder) if page.folder or loopback_port(page.address) else ""

    def _version_of(self, served: str | None) -> str:
        folder = Path(served) if served else self._project.folder
        if is_too_wide(folder) or not (served or self._project.is_marked):
            return ""
        return code_version.of_folder(folder) if served else code_version.of_project(folder)
