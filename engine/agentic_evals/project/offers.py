"""What a project has to review: its dev servers, built sites and Storybooks. Nothing is run."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agentic_evals.project.node_tooling import manifest, scripts_reached, section
from agentic_evals.project.scan import frameworks_of, node_manager
from agentic_evals.project.static_sites import Markup

_DEV_SCRIPTS = ("dev", "develop", "serve", "start")
_STORYBOOK = re.compile(r"\bstorybook dev\b|\bstart-storybook\b")
_WEB_SERVER = re.compile(
    r"(?<![\w-])(vite|next|nuxt|nuxi|astro|gatsby|remix|react-router|react-scripts|vue-cli-service"
    r"|ng|webpack|webpack-dev-server|rsbuild|rspack|parcel|eleventy|serve|http-server|live-server"
    r"|browser-sync|sirv)(?![\w-])"
)
_TAKES_A_PORT = re.compile(
    r"(^|&& *)(\w+=\S+ +)*(vite|next|nux[ti] dev|astro dev|ng serve|storybook dev|react-router dev"
    r"|vue-cli-service serve|webpack serve)( [^&|;]*)?$"
)
_BUILT = ("dist", "build", "out", ".output/public", "_site", "storybook-static")
_HAND_WRITTEN = (".", "public", "site", "www", "docs")


@dataclass(frozen=True)
class Script:
    """One that serves pages."""

    command: str
    folder: Path
    runs: str
    """What the package's script says."""
    is_storybook: bool = False


def packages(root: Path, workspaces: Sequence[str]) -> list[Path]:
    """The workspaces come first, since the root's script would start all of them at once."""
    if workspaces:
        return [*(root / name for name in workspaces), root]
    inner = []
    with suppress(OSError):
        inner = sorted(file.parent for file in root.glob("[!.]*/package.json"))
    return [root, *(folder for folder in inner if not (folder / ".git").exists())]


def scripts_in(folders: Iterable[Path]) -> list[Script]:
    return [script for folder in folders for script in _scripts_of(folder)]


def _scripts_of(folder: Path) -> Iterator[Script]:
    """Its dev server, and then its Storybook."""
    scripts = {name: str(text) for name, text in section(manifest(folder), "scripts").items()}
    manager, frameworks = node_manager(folder), set(frameworks_of(folder)) - {"Storybook"}
    stories = [name for name, text in scripts.items() if _STORYBOOK.search(text)]
    has_page = any((folder / within / "index.html").is_file() for within in (".", "public", "src"))
    for name in (name for name in _DEV_SCRIPTS if name in scripts and name not in stories):
        command = f"{manager} run {name}"
        reached = " ".join(scripts_reached(command, folder).values())
        # A library's "dev" builds it on each change, and serves nothing.
        only_builds = re.fullmatch(r"(tsc|tsup|rollup|svelte-package|vite build)\b[^&;]*", reached)
        if (frameworks or has_page or _WEB_SERVER.search(reached)) and not only_builds:
            yield Script(command, folder, scripts[name])
            break
    else:
        if "Vite" in frameworks and has_page:
            yield Script("vite", folder, "vite")
    for name in [name for name in stories if re.fullmatch(r"[\w:.-]+", name)][:1]:
        yield Script(f"{manager} run {name}", folder, scripts[name], is_storybook=True)


def with_port(command: str, folder: Path, port: int) -> str:
    """Told to take a port, if it ends in a tool that is known to take the flag."""
    script = re.fullmatch(r"(npm|pnpm|yarn|bun)(?: run)? (\S+)", command)
    manager, name = script.groups() if script else ("", "")
    runs = str(section(manifest(folder), "scripts").get(name, command))
    if not _TAKES_A_PORT.search(runs) or re.search(rf"\b{port}\b", runs):
        return command
    return f"{command}{' --' if manager == 'npm' else ''} --port {port}"


def built_sites(folder: Path) -> list[Path]:
    return [folder / name for name in _BUILT if (folder / name / "index.html").is_file()]


def plain_sites(folder: Path) -> list[Path]:
    """Beside a framework, an index.html is only a template."""
    if frameworks_of(folder):
        return []
    folders = [folder / name for name in _HAND_WRITTEN if (folder / name / "index.html").is_file()]
    return folders[:1] or ([folder] if any(folder.glob("*.html")) else [])


def is_single_page_app(site: Path) -> bool:
    return Markup.of(site / "index.html").is_app_shell


def is_installed(folder: Path) -> bool:
    package = manifest(folder)
    has_needs = section(package, "dependencies") or section(package, "devDependencies")
    marks = (
        path / name for path in (folder, *folder.parents) for name in ("node_modules", ".pnp.cjs")
    )
    return not has_needs or any(mark.exists() for mark in marks)
