"""All that a worker needs for a run's pages, since it shares no disk with us."""

import hashlib
import io
import os
import pickle
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from agentic_evals.evals.files import Setup
from agentic_evals.model.access import Access, Given
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Dismissal
from agentic_evals.model.plan import Page, Plan
from agentic_evals.review.context import Mode, RunContext

PROJECT = "project"
_MAX_MEGABYTES = 500
_SHIPPED = ("plugins", "rubrics")


@dataclass(frozen=True)
class Bundle:
    code: str
    """The digest of our source, which a worker that joins later is held to."""
    plan: Plan
    access: Access
    mode: Mode
    dismissals: tuple[Dismissal, ...]
    earlier_ids: frozenset[str]
    known_states: frozenset[tuple[str, str]]
    has_judge: bool
    has_source: bool
    keeps_snapshots: bool
    trusted: frozenset[str]
    setups: dict[str, Setup]
    """Whether each eval can run is decided here, where its tools and its trust are."""
    archive: bytes
    """The folders that are served, and the project's plugins."""


def pack(context: RunContext, pages: Collection[Page], code: str) -> bytes:
    plan, own = context.plan, context.evals.project.folder / ".evals"
    roots = {name_of(page.folder): Path(page.folder) for page in pages if page.folder}
    roots |= {f"{PROJECT}/.evals/{name}": own / name for name in _SHIPPED if plan.own}
    files = {
        f"{name}/{path.relative_to(root).as_posix()}": path
        for name, root in roots.items()
        for path in _files_in(root)
    }
    if sum(path.stat().st_size for path in files.values()) > _MAX_MEGABYTES * 1_000_000:
        raise BadInput(
            f"The folders to send to the workers hold more than {_MAX_MEGABYTES} MB.",
            "Serve the site where they reach it, and name its URL.",
        )
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
        for name, path in files.items():
            zipped.write(path, name)
    bundle = Bundle(
        code=code,
        # A job names its own page, and the model is asked only from here.
        plan=plan.with_options(given=Given()).model_copy(
            update={"pages": plan.pages_for_caller, "model": None}
        ),
        # Flows are replayed here, so their variables stay here.
        access=context.access.model_copy(update={"variables": {}}),
        mode=context.mode,
        dismissals=tuple(context.dismissals),
        earlier_ids=context.earlier_ids,
        known_states=context.known_states,
        has_judge=context.has_judge,
        has_source=context.has_source,
        keeps_snapshots=context.keeps_snapshots,
        trusted=context.evals.trusted,
        setups={
            name: context.evals.setup(name) for name in plan.evals if name not in plan.on_files
        },
        archive=archive.getvalue(),
    )
    return pickle.dumps(bundle)


def name_of(folder: str) -> str:
    """Of a served folder within the archive."""
    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]


def _files_in(root: Path) -> Iterator[Path]:
    """As it is served: without its dot-files, and through its links."""
    for parent, folders, names in os.walk(root, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [
            name
            for name in folders
            if name[0] != "." and not real.is_relative_to((real / name).resolve())
        ]
        paths = (Path(parent, name) for name in names if name[0] != ".")
        yield from (path for path in paths if path.is_file() and os.access(path, os.R_OK))
