"""What a project is built with, and the checks that it already has. Nothing of it is run."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agentic_evals.model.text import some_of
from agentic_evals.project.commands import Command, Kind
from agentic_evals.project.node_tooling import CONFIGS, manifest, scripts_reached, section
from agentic_evals.project.settings_file import slug
from agentic_evals.project.user_files import decoded

_FRAMEWORKS = {
    "next": "Next.js",
    "nuxt": "Nuxt",
    "@sveltejs/kit": "SvelteKit",
    "astro": "Astro",
    "gatsby": "Gatsby",
    "@remix-run/react": "Remix",
    "@angular/core": "Angular",
    "react": "React",
    "vue": "Vue",
    "svelte": "Svelte",
    "solid-js": "Solid",
    "preact": "Preact",
    "lit": "Lit",
    "@11ty/eleventy": "Eleventy",
    "vite": "Vite",
    "storybook": "Storybook",
}
_PYTHON_FRAMEWORKS = ("Django", "Flask", "FastAPI", "Streamlit")
_NODE_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
}
_PYTHON_LOCKS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv"}
_PYTHON_FILES = ("pyproject.toml", "requirements*.txt", "setup.py", "setup.cfg", "Pipfile")
_SCRIPTS: dict[Kind, str] = {
    "lint": r"lint(:.+)?",
    "format": r"(format|fmt|prettier)[:-]check|check[:-]format",
    "typecheck": r"type[:-]?check|check([:-]types)?|types|tsc",
    "test": r"test(:.+)?",
    "build": r"build([:-].+)?",
}
_IS_NO_CHECK = re.compile(
    r"--(fix|write|apply|watch|ui)\b(?!=false)|:(fix|watch)\b|\b(prettier|tsc)\b[^&|;]* -l?w\b"
    r"|\bdprint fmt\b|no test specified"
)
# Any other flag, such as --config or --max-warnings, makes it a check of its own.
_HAS_ITS_OWN_EVAL = re.compile(
    r"(npx )?(eslint|stylelint|prettier|oxlint)( +(--check|--cache|--ext|[^-&|; ][^&|; ]*))*"
)
_MAX_WORKSPACES = 100


@dataclass(frozen=True)
class _Tool:
    name: str
    kind: Kind
    package: str
    configs: tuple[str, ...]
    command: str | None = None
    """None if it has an eval of its own, or is run by a script."""


_NODE_TOOLS = (
    _Tool("eslint", "lint", "eslint", CONFIGS["eslint"]),
    _Tool("stylelint", "lint", "stylelint", CONFIGS["stylelint"]),
    _Tool("oxlint", "lint", "oxlint", (".oxlintrc.json",), "oxlint --format unix"),
    _Tool(
        "biome",
        "lint",
        "@biomejs/biome",
        ("biome.json*",),
        "biome check --reporter=github --max-diagnostics=none",
    ),
    _Tool("prettier", "format", "prettier", CONFIGS["prettier"]),
    _Tool("dprint", "format", "dprint", ("dprint.json*",), "dprint check"),
    _Tool("tsc", "typecheck", "typescript", ("tsconfig.json",), "tsc --noEmit --pretty false"),
    _Tool("vitest", "test", "vitest", ()),
    _Tool("jest", "test", "jest", ()),
    _Tool("playwright", "test", "@playwright/test", ()),
    _Tool("cypress", "test", "cypress", ()),
)
_PYTHON_TOOLS = (
    _Tool(
        "ruff",
        "lint",
        "ruff",
        ("ruff.toml", ".ruff.toml"),
        "ruff check --no-fix --output-format concise",
    ),
    _Tool("flake8", "lint", "flake8", (".flake8",), "flake8 --extend-exclude .venv,venv"),
    _Tool("black", "format", "black", (), "black --check ."),
    _Tool("mypy", "typecheck", "mypy", ("mypy.ini", ".mypy.ini"), "mypy ."),
    _Tool("pyright", "typecheck", "pyright", ("pyrightconfig.json",), "pyright"),
    _Tool("pytest", "test", "pytest", ("pytest.ini", "conftest.py"), "pytest -q"),
)


@dataclass
class Signals:
    frameworks: list[str] = field(default_factory=list)
    package_managers: list[str] = field(default_factory=list)
    workspaces: list[str] = field(default_factory=list)
    tools: dict[str, Kind] = field(default_factory=dict)
    checks: dict[str, Command] = field(default_factory=dict)
    """By name: the scripts and the tools that can be run as evals."""

    @property
    def summary(self) -> str:
        return " · ".join(filter(None, (some_of(self.frameworks), some_of(self.tools))))

    def of_kind(self, kind: Kind) -> list[str]:
        return [name for name, each in self.tools.items() if each == kind]


def scan(folder: Path) -> Signals:
    signals = Signals(workspaces=_workspaces(folder))
    for within in (".", *signals.workspaces):
        if (folder / within / "package.json").is_file():
            _scan_node(signals, folder, within)
        if _present(folder / within, *_PYTHON_FILES):
            _scan_python(signals, folder, within)
    signals.frameworks = list(dict.fromkeys(signals.frameworks))
    signals.package_managers = list(dict.fromkeys(signals.package_managers))
    return signals


def node_manager(folder: Path) -> str:
    for path in (folder, *folder.parents):
        named = str(manifest(path).get("packageManager", "")).partition("@")[0]
        if named in ("npm", *_NODE_LOCKS.values()):
            return named
        if locked := [name for file, name in _NODE_LOCKS.items() if (path / file).exists()]:
            return locked[0]
        if (path / ".git").exists() or (path / "package-lock.json").exists():
            break
    return "npm"


def frameworks_of(folder: Path) -> list[str]:
    needs = _needs(folder)
    return [name for key, name in _FRAMEWORKS.items() if key in needs]


def _needs(folder: Path) -> dict[str, Any]:
    package = manifest(folder)
    return section(package, "dependencies") | section(package, "devDependencies")


def _scan_node(signals: Signals, root: Path, within: str) -> None:
    folder = root / within
    needs, manager = _needs(folder), node_manager(folder)
    signals.package_managers.append(manager)
    signals.frameworks += frameworks_of(folder)
    scripts = list(_scripts(folder))
    for name, kind in scripts:
        _add(signals, name, f"{manager} run {name}", kind, within)
    for tool in _NODE_TOOLS:
        if tool.package in needs or _present(folder, *tool.configs):
            signals.tools[tool.name] = tool.kind
            command = tool.command
            if tool.name == "tsc":
                is_scripted = any(kind == "typecheck" for _, kind in scripts)
                config = _text(folder / "tsconfig.json")
                # Without --build, a config that only refers to others checks nothing.
                build = " --build" if '"references"' in config else ""
                command = (
                    f"tsc{build} --noEmit --pretty false" if config and not is_scripted else None
                )
            if command:
                _add(signals, tool.name, command, tool.kind, within)


def _scan_python(signals: Signals, root: Path, within: str) -> None:
    folder = root / within
    text = "\n".join(_text(file) for pattern in _PYTHON_FILES for file in folder.glob(pattern))
    words = set(re.findall(r"[a-z0-9]+", re.sub(r"#.*", "", text.lower())))
    locks = (name for file, name in _PYTHON_LOCKS.items() if (root / file).exists())
    signals.package_managers.append(next(locks, "pip"))
    signals.frameworks += [name for name in _PYTHON_FRAMEWORKS if name.lower() in words]
    names_its_files = {"files", "packages", "modules"} & _tool_table(folder, "mypy").keys()
    for tool in _PYTHON_TOOLS:
        if tool.command and (tool.package in words or _present(folder, *tool.configs)):
            signals.tools[tool.name] = tool.kind
            command = "mypy" if tool.name == "mypy" and names_its_files else tool.command
            _add(signals, tool.name, command, tool.kind, within)
    if "format" in _tool_table(folder, "ruff"):
        signals.tools["ruff-format"] = "format"
        _add(signals, "ruff-format", "ruff format --check", "format", within)


def _scripts(folder: Path) -> Iterator[tuple[str, Kind]]:
    for name, text in section(manifest(folder), "scripts").items():
        kinds = [kind for kind, pattern in _SCRIPTS.items() if re.fullmatch(pattern, name)]
        if not (kinds and re.fullmatch(r"[\w:.-]+", name)):
            continue
        whole = "; ".join([name, *scripts_reached(f"npm run {name}", folder).values()])
        if not (_IS_NO_CHECK.search(whole) or _HAS_ITS_OWN_EVAL.fullmatch(str(text).strip())):
            yield name, kinds[0]


def _add(signals: Signals, name: str, line: str, kind: Kind, within: str) -> None:
    """Tests and builds take long and write files, and the root's check covers its workspaces."""
    is_usual = kind not in ("test", "build") and slug(name) not in signals.checks
    written = {"name": f"{name} {within}"[:80], "command": line, "kind": kind, "cwd": within}
    command = Command.model_validate(written | {"depth": "deep" if is_usual else "on-request"})
    signals.checks.setdefault(command.name, command)


def _workspaces(folder: Path) -> list[str]:
    listed = manifest(folder).get("workspaces")
    listed = listed.get("packages") if isinstance(listed, dict) else listed
    members = section(_tool_table(folder, "uv"), "workspace").get("members")
    patterns = [
        str(each) for group in (listed, members) if isinstance(group, list) for each in group
    ]
    pnpm = re.search(r"^packages:(.*(?:\n[\s#-].*)*)", _text(folder / "pnpm-workspace.yaml"), re.M)
    patterns += re.findall(r"!?[\w.*@][\w.*@/-]*", re.sub(r"#.*", "", pnpm[1])) if pnpm else []
    left_out = {
        path
        for pattern in patterns
        if pattern[:1] == "!"
        for path in _matching(folder, pattern[1:])
    }
    found = {path for pattern in patterns for path in _matching(folder, pattern)} - left_out
    return sorted(found - {"."})[:_MAX_WORKSPACES]


def _matching(folder: Path, pattern: str) -> Iterator[str]:
    # ** would walk every node_modules.
    for each in (pattern.replace("**", "*"), pattern.replace("**", "*/*")):
        with suppress(ValueError, NotImplementedError, IndexError):
            for path in folder.glob(each):
                inner = path.relative_to(folder)
                is_own = not {"node_modules", ".."} & set(inner.parts)
                if is_own and _present(path, "package.json", "pyproject.toml"):
                    yield inner.as_posix()


def _tool_table(folder: Path, name: str) -> dict[str, Any]:
    with suppress(tomllib.TOMLDecodeError):
        return section(section(tomllib.loads(_text(folder / "pyproject.toml")), "tool"), name)
    return {}


def _present(folder: Path, *patterns: str) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)


def _text(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            return decoded(path.read_bytes(), "replace")
    return ""
