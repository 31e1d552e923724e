import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace

import pytest

from agentic_evals.app.dev_server import answers, started
from agentic_evals.model.errors import BadInput, NotReviewed
from agentic_evals.model.plan import FoundServer, Options
from agentic_evals.model.urls import loopback_port
from agentic_evals.project.app_settings import Server
from agentic_evals.project.root import open_project
from agentic_evals.services import tooling
from agentic_evals.services.offers import DevServers, offers_in, server_behind, untrusted_in
from agentic_evals.services.plans import Catalogue
from tests.support.certificates import self_signed
from tests.support.component_apps import SITES
from tests.support.project import PYTHON, write
from tests.support.server import free_port, page

VITE = {"scripts": {"dev": "vite"}, "devDependencies": {"vite": "7"}}
SHELL = '<div id="root"></div><script src="/app.js"></script>'
SPEAKS = """
import http.server, ssl, sys
server = http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
if sys.argv[1] == "https":
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("tls.pem")
    server.socket = tls.wrap_socket(server.socket, server_side=True)
print("port", server.server_port)
server.serve_forever()
"""
TRIES_ITS_PORT = """
import socket, sys, time
address = ("127.0.0.1", int(sys.argv[1]))
with socket.create_server(address) as trial:
    trial.accept()
time.sleep(1)
with socket.create_server(address):
    time.sleep(600)
"""
SERVES = """
import http.server, sys, threading
class Api(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)
api = http.server.HTTPServer(("127.0.0.1", 0), Api)
threading.Thread(target=api.serve_forever).start()
print(f"API on http://localhost:{api.server_port}", flush=True)
app = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
open("port", "w").write(str(app.server_port))
print(sys.argv[1].format(port=app.server_port), flush=True)
app.serve_forever()
"""


def offers():
    return offers_in(Catalogue(open_project()))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, []),
        ({"package.json": VITE, "index.html": SHELL}, ["npm run dev"]),
        ({"package.json": VITE, "pnpm-lock.yaml": ""}, ["pnpm run dev"]),
        ({"package.json": VITE, "yarn.lock": "", "dist/index.html": ""}, ["yarn run dev", "dist/"]),
        (
            {"package.json": {"scripts": {"start": "next start", "dev": "next dev"}}},
            ["npm run dev"],
        ),
        ({"package.json": {"scripts": {"start": "react-scripts start"}}}, ["npm run start"]),
        ({"package.json": {"scripts": {"start": "node cli.js"}}}, []),
        ({"package.json": {"scripts": {"dev": "tsup --watch"}, "dependencies": {"vue": "3"}}}, []),
        ({"package.json": {"dependencies": {"vite": "7"}}, "index.html": SHELL}, ["vite"]),
        ({"package.json": "{broken", "about.html": ""}, ["./"]),
        ({"index.html": "", "about.html": ""}, ["./"]),
        (
            {
                "package.json": {"scripts": {"stories": "storybook dev -p 6006", "dev": "vite"}},
                "storybook-static/index.html": "",
                "storybook-static/iframe.html": "",
                "build/index.html": "",
            },
            ["npm run dev", "build/", "npm run stories", "storybook-static/"],
        ),
    ],
)
def test_a_project_offers_what_serves_its_pages(workspace, files, expected):
    write(workspace, files)
    assert [offer.name for offer in offers()] == expected


def test_a_monorepo_offers_each_app_and_first_the_one_it_is_started_in(workspace, monkeypatch):
    files = {
        "package.json": {"scripts": {"dev": "turbo dev"}},
        "pnpm-workspace.yaml": "packages:\n  - apps/*\n",
        "apps/admin/package.json": VITE,
        "apps/api/package.json": {"scripts": {"dev": "tsx watch main.ts"}},
        "apps/web/package.json": VITE,
    }
    write(workspace, files)
    monkeypatch.chdir(workspace / "apps" / "web")
    assert [(offer.command, offer.cwd) for offer in offers()] == [
        ("pnpm run dev", "apps/web"),
        ("pnpm run dev", "apps/admin"),
    ]


@contextmanager
def listening(folder, *arguments):
    """Gives the port, which the program's first line names."""
    command = [sys.executable, "-u", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield int(process.stdout.readline().split("port ")[1].split()[0])
        finally:
            process.kill()


def http_server(folder):
    return listening(folder, "-m", "http.server", "0", "--bind", "127.0.0.1")


def test_only_this_projects_running_web_server_is_offered(workspace, tmp_path):
    write(workspace, {"package.json": VITE, "worktree/.git": ""})
    editor = (
        "import socket; s = socket.create_server(('127.0.0.1', 0));"
        "print('port', s.getsockname()[1]); s.accept()"
    )
    with (
        http_server(tmp_path),
        http_server(workspace / "worktree"),
        listening(workspace, "-c", editor),
    ):
        assert [offer.name for offer in offers()] == ["npm run dev"]
        with http_server(workspace) as port:
            (offer,), catalogue = offers(), Catalogue(open_project())
            assert server_behind((f"127.0.0.1:{port}/orders",), catalogue) == offer.server
            assert server_behind(("localhost:1",), catalogue) is None
    assert offer.server == FoundServer(command="npm run dev", url=f"http://localhost:{port}")


def test_a_running_server_is_offered_with_the_scheme_that_it_speaks(workspace):
    self_signed(workspace)
    write(workspace, {"package.json": VITE, "vite": SPEAKS})
    for scheme in ("https", "http"):
        with listening(workspace, "vite", scheme) as port:
            assert [offer.target for offer in offers()] == [f"{scheme}://localhost:{port}"]


@asynccontextmanager
async def served():
    servers, project, (offer,) = DevServers(), open_project(), offers()
    tooling.grant(project, untrusted_in(offer, project, Options()))
    try:
        yield await servers.serve(offer, project, Options())
    finally:
        await servers.aclose()


def with_script(workspace, script, **package):
    files = {"index.html": page("<p>Ours</p>"), "serves.py": SERVES}
    write(workspace, files | {"package.json": {"scripts": {"dev": script}, **package}})


@pytest.mark.parametrize(
    ("prints", "path"),
    [
        ("   - Local:        http://localhost:{port}", ""),
        ("  Local:   http://localhost:{port}/shop/", "/shop/"),
        ("Listening on http://0.0.0.0:{port}.", ""),
        ("Ready", ""),
    ],
)
async def test_a_servers_address_is_found_whatever_it_prints(workspace, prints, path):
    with_script(workspace, f"{PYTHON} serves.py '{prints}'")
    async with served() as offer:
        assert offer.target == f"http://localhost:{(workspace / 'port').read_text()}{path}"
        assert [each.name for each in offers()] == ["npm run dev"]
    assert not await answers(offer.target)


async def test_an_address_that_is_printed_but_not_its_own_is_left_alone(workspace, site):
    with_script(workspace, f"{PYTHON} serves.py 'Local: {site.url}'")
    async with served() as offer:
        assert offer.target.endswith(f":{(workspace / 'port').read_text()}")
    assert site.requests == []


@pytest.mark.slow
async def test_a_found_server_starts_beside_itself_and_later_on_its_old_port(workspace, site):
    with_script(workspace, f"vite --host 127.0.0.1 --port {site.port}")
    (workspace / "node_modules").symlink_to(SITES / "node_modules")
    async with served() as offer:
        port = loopback_port(offer.target)
        assert port != site.port
        with_script(workspace, f"vite --host 127.0.0.1 --port {port} --strictPort")
        project = replace(open_project(), found_server=offer.server)
        async with started(project.server, project) as beside:
            assert beside != port
    with_script(workspace, "vite --host 127.0.0.1")
    async with started(project.server, project) as again:
        assert again == port


async def test_an_untrusted_command_is_not_run(workspace):
    with_script(workspace, "echo > ran")
    with pytest.raises(BadInput, match="Not trusted: npm run dev"):
        await DevServers().serve(offers()[0], open_project(), Options())
    assert not (workspace / "ran").exists()


@pytest.mark.parametrize(
    ("package", "remedy"),
    [({}, "It wrote: .*No config"), ({"dependencies": {"vue": "3"}}, "npm install")],
)
async def test_a_server_that_fails_says_why(workspace, package, remedy):
    with_script(workspace, "echo No config; exit 3", **package)
    with pytest.raises(NotReviewed, match=f"ended with code 3.*{remedy}"):
        async with served():
            pass


async def test_another_app_that_has_taken_the_address_is_not_reviewed(review, tmp_path):
    with http_server(tmp_path) as port:
        url = f"http://localhost:{port}"
        report = await review(url, found_server=FoundServer(command="npm run dev", url=url))
    assert "no longer the one at" in report.pages[0].reason


async def test_a_server_that_only_tries_whether_its_port_is_free_has_not_started(workspace):
    write(workspace, {"serve.py": TRIES_ITS_PORT})
    port = free_port()
    server = Server(command=f"{PYTHON} serve.py {port}", url=f"http://127.0.0.1:{port}")
    async with started(server, open_project()):
        await asyncio.sleep(0.2)
        assert await answers(server.url)
