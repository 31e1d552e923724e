"""Our small React, Vue and Svelte apps, as projects that their real dev server serves."""

import shutil
import socket
from pathlib import Path

from tests.support.project import commit_all, write

SITES = Path(__file__).parents[1] / "sites"


def component_app(workspace, name):
    """Gives its URL."""
    shutil.copytree(SITES / f"{name}_app", workspace, dirs_exist_ok=True)
    return as_project(workspace)


def as_project(workspace, **config):
    """With our packages, a dev server in its config, and a first commit. Gives its URL."""
    (workspace / "node_modules").symlink_to(SITES / "node_modules")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    server = {"command": f"node node_modules/vite/bin/vite.js --host 127.0.0.1 --port {port}"}
    ignored = "node_modules\n.vite\ndist\n"
    config["server"] = server | {"url": url}
    write(workspace, {".evals/config.json": config, ".gitignore": ignored})
    commit_all(workspace)
    return url
