"""Finding the project, reading its config, and naming the app whose history it holds."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import FoundServer
from agentic_evals.project import git
from agentic_evals.project.app_settings import Server
from agentic_evals.project.config import Config
from agentic_evals.project.settings_file import SettingsFile

_MARKS = (".git", ".evals", "package.json", "pyproject.toml", "requirements.txt")


@dataclass(frozen=True)
class Project:
    folder: Path
    config: Config
    is_named: bool = False
    copy_of: "Project | None" = None
    found_server: FoundServer | None = None
    config_text: str = ""
    """What its config was read from."""

    @property
    def server(self) -> Server | None:
        """The one that was chosen for this review, else the config's."""
        if found := self.found_server:
            return Server(command=found.command, cwd=found.cwd, url=found.url)
        return self.config.server

    def reread(self) -> "Project":
        """With its config as that is now."""
        file = SettingsFile.at(self.config_file)
        if file.text == self.config_text:
            return self
        return replace(self, config=file.read(Config), config_text=file.text)

    @cached_property
    def remote(self) -> git.Remote | None:
        return git.remote(self.folder)

    @cached_property
    def app(self) -> str:
        if self.copy_of:
            return self.copy_of.app
        if self.config.name:
            return self.config.name
        if not self.remote:
            return str(self.folder)
        # The packages of a monorepo share a remote and a localhost, but are different apps.
        package = git.path_in_repository(self.folder)
        return f"{self.remote.host}/{self.remote.path.lower()}/{package}".rstrip("/")

    def holds(self, path: Path) -> bool:
        """A program that is started in the home folder has no project, so that holds nothing."""
        return path.resolve().is_relative_to(self.folder) and not is_too_wide(self.folder)

    @property
    def is_marked(self) -> bool:
        """Whether its files are a project's, and not whatever lies where a review was started."""
        return not is_too_wide(self.folder) and (self.is_named or is_marked(self.folder))

    @property
    def config_file(self) -> Path:
        return self.folder / ".evals" / "config.json"

    @property
    def commands_file(self) -> Path:
        return self.folder / ".evals" / "commands.json"

    @property
    def issue_template(self) -> Path:
        return self.folder / ".evals" / "issue-template.md"

    @property
    def baseline_file(self) -> Path:
        return self.folder / ".evals" / "baseline.json"

    @property
    def audit_file(self) -> Path:
        return self.folder / ".evals" / "audit.json"

    @property
    def dismissed_file(self) -> Path:
        return self.folder / ".evals" / "dismissed.json"


def is_marked(folder: Path) -> bool:
    return any((folder / name).exists() for name in _MARKS)


def is_too_wide(folder: Path) -> bool:
    return folder in (Path.home(), *Path.home().parents, Path(folder.anchor))


def open_project(named: Path | None = None) -> Project:
    folder = named.expanduser().resolve() if named else _nearest(Path.cwd().resolve())
    if not folder.is_dir():
        raise BadInput(f"There is no folder {named}.", "Give --project the project's folder.")
    return Project(folder, Config(), is_named=bool(named)).reread()


def _nearest(start: Path) -> Path:
    for folder in (start, *start.parents):
        if (folder / ".evals").is_dir() or (folder / ".git").exists():
            return folder
    packages = (
        path for path in (start, *start.parents) if is_marked(path) and not is_too_wide(path)
    )
    return next(packages, start)
