"""Turning what the user names (a URL, an HTML file, a folder, a list) into pages."""

import os
import re
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import url2pathname

from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Page
from agentic_evals.model.stories import Story, frame_of, story_id_in
from agentic_evals.model.urls import host_of, is_loopback, origin_of, route_of, with_scheme
from agentic_evals.project import jsonc, sitemaps, storybook
from agentic_evals.project.root import Project, is_too_wide
from agentic_evals.project.user_files import decoded

APP_SITE = "app"
DEMO_SITE = "demo"
_DEMO_FOLDER = Path(__file__).parent.parent / "demo"
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_ASSET = re.compile(r"""(?:src|href)\s*=\s*["']?([^"'\s>?#]+\.(?:css|m?js|png|jpe?g|svg|webp))""")
_UNBUILT = re.compile(r"""<script type="module" src="[^":]+\.(?:tsx?|jsx)">""")
_MAX_FOLDERS_UP = 4
_LONGEST_TARGET = 8000
_ONE_A_LINE = "Write one URL on each line."
_INSIDE = "Name a URL or a path within the project, or name the project that holds it."
_EXAMPLES = "Name a URL such as localhost:3000, an HTML file, or a folder."


def demo_pages() -> list[Page]:
    return [
        _page_on_disk(f"demo/{file.name}", file, _DEMO_FOLDER, DEMO_SITE)
        for file in _html_files(_DEMO_FOLDER)
    ]


def pages_of(
    target: str, project: Project, relative_to: Path, confined: bool = False
) -> list[Page]:
    if re.match(r"https?://", target, re.IGNORECASE):
        return [page_online(target, target, project)]
    if target.startswith("file:"):
        path = Path(url2pathname(urlsplit(target).path))
    elif "://" in target:
        raise BadInput(f"{target} is not an http or https address.", _EXAMPLES)
    else:
        path = relative_to / os.path.expanduser(target)  # noqa: PTH111 (pathlib's can raise)
    if os.path.exists(path):  # noqa: PTH110 (pathlib's raises on a name that is too long)
        path = Path(os.path.normpath(path))
        if confined and not project.holds(path):
            raise BadInput(f"{target} is outside the project, {project.folder}.", _INSIDE)
        if path.suffix.lower() == ".txt" and path.is_file():
            return _pages_listed(path, project, confined)
        if path.is_file() and _is_sitemap(path):
            return [_sitemap_on_disk(target, path, project)]
        return _pages_on_disk(target, path, project, confined)

    if not (url := with_scheme(target)):
        raise BadInput(f"There is no file or folder {target}.", _EXAMPLES)
    return [page_online(target, url, project)]


def beside(page: Page, address: str) -> Page:
    """Another page of the same origin or folder, by its URL or its path."""
    url = address = urljoin(page.address, address)
    if page.folder:
        own = unquote(page.address)
        folder = page.url.removesuffix(own) if page.url.endswith(own) else ""
        url = folder + unquote(address) if folder else unquote(address).lstrip("/") or "."
    return Page(
        url=url,
        site=page.site,
        route=route_of(address),
        address=address,
        folder=page.folder,
        within=page.within,
    )


def _pages_listed(path: Path, project: Project, confined: bool) -> list[Page]:
    """A line that begins with / is on the origin of the URL above it, or of the config's target."""
    urls = filter(None, map(with_scheme, project.config.usual_targets))
    base, pages = next(urls, None), []
    for number, line in enumerate(jsonc.read_prose(path).split("\n"), 1):
        target = re.sub(r"(^|\s)#(\s.*|$)|^\s*+#.*", "", line).strip()
        try:
            if len(target) > _LONGEST_TARGET:
                raise BadInput(f"The line has over {_LONGEST_TARGET:,} characters.", _ONE_A_LINE)
            # As pasted from a spreadsheet, whose first column it is.
            target = target.partition("\t")[0].strip()
            if re.match(r"https?://\S*\s", target):
                raise BadInput(
                    "The line has more than an address.", f"{_ONE_A_LINE} A space in one is %20."
                )
            if target.lower().endswith(".txt"):
                raise BadInput("A list cannot name another list.", "Name both as targets.")
            if target.startswith("/") and base and not os.path.isfile(target):  # noqa: PTH113
                target = urljoin(base, target)
            pages += pages_of(target, project, path.parent, confined) if target else []
        except BadInput as error:
            raise BadInput(f"{path}:{number}: {error.message}", error.remedy) from None
        base = pages[-1].address if pages and not pages[-1].folder else base
    if not pages:
        raise BadInput(f"{path} lists no page.", _ONE_A_LINE)
    return pages


def _is_sitemap(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as stream:
        if sitemaps.begins_one(stream.read(4096)):
            return True
    return file.name.lower().endswith((".xml", ".xml.gz"))


def _sitemap_on_disk(asked: str, path: Path, project: Project) -> Page:
    urls = sitemaps.parse(sitemaps.content_of(path), asked).urls
    if not (urls and (origin := origin_of(urls[0]))):
        raise BadInput(f"{asked} does not begin with a page's full URL.", "Check its first <loc>.")
    page = page_online(asked, f"{origin}/{quote(path.name)}", project)
    return page.model_copy(update={"file": str(path)})


def page_online(asked: str, url: str, project: Project) -> Page:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError as error:
        raise BadInput(f"{asked} is not a valid URL: {error}.", _EXAMPLES) from None
    if not host or re.search(r"\s", host):
        raise BadInput(f"{asked} has no valid host.", _EXAMPLES)
    if parts.username is not None:
        raise BadInput(
            f"The URL for {host} holds credentials, which would end up in reports and issues.",
            "Name the URL without them, and pass --basic-auth.",
        )
    aliases = {host_of(a if "//" in a else f"//{a}") for a in project.config.aliases}
    if is_loopback(host) or any(fnmatchcase(host, alias) for alias in aliases):
        site = APP_SITE
    else:
        site = host if port in (None, 80, 443) else f"{host}:{port}"
    story = Story(title=story_id) if (story_id := story_id_in(url)) else None
    return Page(url=asked, site=site, route=route_of(url), address=url, story=story)


def story_pages(root: Page, stories: dict[str, Story]) -> list[Page]:
    """`root` is a Storybook's own interface."""
    pages = ((beside(root, frame_of(story_id)), story) for story_id, story in stories.items())
    return [page.model_copy(update={"story": story}) for page, story in pages]


def _pages_on_disk(asked: str, path: Path, project: Project, confined: bool) -> list[Page]:
    folder = path.parent if path.name == "index.html" else path
    if folder.is_dir() and (stories := storybook.stories_of(folder, asked)):
        url = asked.removesuffix("index.html").rstrip("/\\") or "."
        index = _page_on_disk(
            f"{url}/index.html", folder / "index.html", folder, _site_of(folder, project)
        )
        return story_pages(index, stories)
    if not path.is_dir():
        root = _site_root(path, project if confined else None)
        page, within = _page_on_disk(asked, path, root, _site_of(root, project)), path.parent
        return [page.model_copy(update={"within": "/".join(within.relative_to(root).parts)})]
    files = _html_files(path)
    if not files:
        raise BadInput(
            f"There is no HTML file in {asked}.",
            "Build the site and name its output folder, or start it and name its URL.",
        )
    if len(files) == 1 and _UNBUILT.search(_markup_of(files[0])):
        raise BadInput(
            f"{asked} holds an app's source, which a browser cannot run.",
            "Pass --app in its place, or name the dev server's URL or the built folder.",
        )
    site = _site_of(path, project)
    prefix = asked.rstrip("/\\")
    return [
        _page_on_disk(f"{prefix}/{file.relative_to(path).as_posix()}", file, path, site)
        for file in files
    ]


def _page_on_disk(asked: str, file: Path, root: Path, site: str) -> Page:
    address = "/" + quote(file.relative_to(root).as_posix())
    return Page(url=asked, site=site, route=route_of(address), address=address, folder=str(root))


def _site_of(root: Path, project: Project) -> str:
    real = root.resolve()
    inside = real.is_relative_to(project.folder)
    return "folder:" + (real.relative_to(project.folder) if inside else real).as_posix()


def _html_files(folder: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "node_modules" and name[0] != "."]
        pages = (name for name in names if name.lower().endswith(_PAGE_SUFFIXES))
        files += [Path(parent, name) for name in pages if name[0] != "."]
    return sorted(files, key=lambda file: (len(file.parts), file.stem != "index", file))


def _markup_of(file: Path) -> str:
    try:
        return decoded(file.read_bytes(), "replace")
    except OSError as error:
        raise BadInput(f"{file} cannot be read: {error.strerror}.", "Check its rights.") from None


def _site_root(file: Path, within: Project | None) -> Path:
    """The nearest folder that holds both a page and the styles, scripts and images it names."""
    markup = _markup_of(file)
    # The page can read whatever is served, so that never grows to the home folder or the disk.
    wider = (path for path in file.parents[1 : _MAX_FOLDERS_UP + 1] if not is_too_wide(path))
    candidates = [file.parent, *(path for path in wider if not within or within.holds(path))]
    widest = 0
    for reference in map(unquote, _ASSET.findall(markup)):
        for index, root in enumerate(candidates):
            base = root if reference.startswith("/") else file.parent
            asset = Path(os.path.normpath(base / reference.lstrip("/")))
            if asset.is_relative_to(root) and os.path.isfile(asset):  # noqa: PTH113
                widest = max(widest, index)
                break
    return candidates[widest]
