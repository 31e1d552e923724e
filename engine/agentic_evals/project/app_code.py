"""What of reaching the app needs trust: its server, its login and its flows."""

from agentic_evals.model.code import Code
from agentic_evals.model.plan import Page
from agentic_evals.model.secrets import variables_in
from agentic_evals.model.text import some_of
from agentic_evals.model.urls import origin_of, with_scheme
from agentic_evals.project.commands import Command, code_of
from agentic_evals.project.flow_files import FlowFile, flow_paths, read_flow, variables_of
from agentic_evals.project.root import Project
from agentic_evals.project.settings_file import SettingsFile
from agentic_evals.project.targets import APP_SITE


def receivers(project: Project) -> list[str]:
    """Where the config lets credentials go, besides loopback."""
    config = project.config
    urls = (with_scheme(each) for each in (*config.usual_targets, *config.login.origins))
    origins = (origin_of(url) for url in urls if url)
    return sorted({*filter(None, origins), *config.aliases})


def is_the_app(page: Page, project: Project) -> bool:
    """Whether the config's login is for a page, and not only for some other site's."""
    urls = filter(None, map(with_scheme, project.config.usual_targets))
    return page.site == APP_SITE or origin_of(page.address) in map(origin_of, urls)


def may_have_secrets(page: Page, project: Project) -> bool:
    """Whether a flow may start there. Trust in it covers no host that a caller names."""
    if not (page.flow and variables_of(page.flow)) or page.folder or is_the_app(page, project):
        return True
    named = (*project.config.login.origins, str(page.flow.steps[0].target))
    return origin_of(page.address) in map(origin_of, named)


def flow_named(project: Project, name: str) -> FlowFile:
    return read_flow(project.folder, name, receivers(project))


def all_flows(project: Project) -> list[FlowFile]:
    return [flow_named(project, name) for name in flow_paths(project.folder)]


def login_flow(project: Project) -> FlowFile | None:
    name = project.config.login.flow
    if name and name not in (known := flow_paths(project.folder)):
        raise SettingsFile.at(project.config_file).unknown(["login", "flow"], "flow", name, known)
    return flow_named(project, name) if name else None


def server_code(project: Project) -> list[Code]:
    server = project.server
    return [code_of_server(server.command, server.cwd, project)] if server else []


def code_of_server(command: str, cwd: str, project: Project) -> Code:
    code = code_of(Command(name="server", command=command, cwd=cwd), project.folder)
    return Code.of("server", code.shown, code.digest.encode())


def login_code(project: Project) -> list[Code]:
    """Its values are never shown. Trust ends when they change, or where they may go does."""
    login, flow, hosts = project.config.login, login_flow(project), receivers(project)
    parts = [
        *(f"the header {name}" for name in login.headers),
        *(f"the cookie {name}" for name in login.cookies),
        *((["basic auth"]) if login.basic_auth else []),
        *(([f"the state in {login.storage_state}"]) if login.storage_state else []),
        *(([f"the flow {login.flow}"]) if login.flow else []),
    ]
    if not (parts or login.origins):
        return []
    shown = ", ".join(parts) or "any credentials"
    if variables := variables_in(*login.texts):
        shown += f", from {', '.join(variables)}"
    shown += f", sent to {some_of(['loopback', *hosts], 20)}"
    contents = [login.model_dump_json(exclude={"signed_in"}), *hosts]
    return [Code.of("login", shown, *map(str.encode, contents)), *([flow.code] if flow else [])]


def app_code(project: Project) -> list[Code]:
    flows = (file.code for file in all_flows(project))
    return list(dict.fromkeys([*server_code(project), *login_code(project), *flows]))
