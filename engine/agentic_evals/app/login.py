"""Which credentials an origin gets, from the command line, the config and what was saved."""

import base64
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import ValidationError

from agentic_evals.model.access import BrowserState, Credentials, Given
from agentic_evals.model.errors import BadInput
from agentic_evals.model.flows import FlowState
from agentic_evals.model.plan import Options
from agentic_evals.model.secrets import expanded, variables_in
from agentic_evals.model.urls import origin_of
from agentic_evals.project import jsonc, user_files
from agentic_evals.project.app_code import login_flow
from agentic_evals.project.app_settings import Login
from agentic_evals.project.flow_files import variables_of
from agentic_evals.project.root import Project
from agentic_evals.store import logins
from agentic_evals.store.home import login_file

_NO_SECRET = re.compile(r"accept.*|user-agent|referer|origin|dnt|cache-control|x-forwarded-.*")


def from_environment(names: Iterable[str], reader: str) -> dict[str, str]:
    """An empty one is missing too, as a secret is in the CI of a fork."""
    values = {name: os.environ.get(name, "").strip("\r\n") for name in names}
    if missing := [name for name, value in values.items() if not value]:
        raise BadInput(
            f"{reader} needs {', '.join(missing)} from the environment.",
            "Set that, or pass --signed-out to review without a login.",
        )
    return values


def credentials_for(
    origin: str, login: Login, options: Options, project: Project, is_named: bool
) -> tuple[Credentials, FlowState | None]:
    """With the flow that is yet to sign in, if that is the way."""
    given = options.given if is_named else Given()
    texts = [*login.headers.values(), login.basic_auth or ""]
    texts += [] if options.signed_out else login.cookies.values()
    variables = from_environment(variables_in(*texts), "The login in .evals/config.json")

    def filled(values: dict[str, str]) -> dict[str, str]:
        return {name: expanded(value, variables) for name, value in values.items()}

    headers = {name.lower(): value for name, value in filled(login.headers).items()}
    if pair := given.basic_auth or expanded(login.basic_auth or "", variables):
        headers["authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
    headers |= {name.lower(): value for name, value in given.headers.items()}
    for name in (name for name, value in headers.items() if not value.isprintable()):
        raise BadInput(
            f"The header {name} holds a line break or a control character.", "Remove it."
        )
    origins = tuple(dict.fromkeys([origin, *map(origin_of, login.origins)]))
    if options.signed_out:
        return Credentials(origins=origins, headers=headers), None
    # As cookies, so that they join those that the app sets rather than replace them.
    pairs = (each.strip().partition("=") for each in headers.pop("cookie", "").split(";"))
    cookies = filled(login.cookies) | {name: value for name, _, value in pairs if name}
    state, flow = _state(origin, login, given, project)
    credentials = Credentials(
        origins=origins, headers=headers, cookies=cookies | given.cookies, state=state.of(origins)
    )
    return credentials, flow


def secrets_of(credentials: Credentials) -> Iterator[str]:
    for name, value in credentials.headers.items():
        if not _NO_SECRET.fullmatch(name):
            scheme, _, token = value.rpartition(" ")
            yield token if name.endswith("authorization") else value
            if scheme == "Basic" and re.fullmatch(
                r"([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]{2}", token
            ):
                yield base64.b64decode(token).decode(errors="replace").partition(":")[2]
    yield from credentials.cookies.values()
    yield from credentials.state.secrets()


def _state(
    origin: str, login: Login, given: Given, project: Project
) -> tuple[BrowserState, FlowState | None]:
    """One config serves both CI, which has the flow's secrets, and a laptop with a saved login."""
    if given.storage_state:
        return _read_state(Path(given.storage_state).expanduser()), None
    file = login_flow(project) if login.flow else None
    flow = file.states[-1] if file else None
    if flow and all(map(os.environ.get, variables_of(flow))):
        return BrowserState(), flow
    saved = logins.saved(project.app, origin)
    if written := login.storage_state:
        variables = from_environment(variables_in(written), "login.storageState")
        path = project.folder / os.path.expanduser(expanded(written, variables))  # noqa: PTH111
        kept = login_file(project.app, origin)
        if not saved or (path.exists() and path.stat().st_mtime > kept.stat().st_mtime):
            return _read_state(path), None
    return saved or BrowserState(), None if saved or given.credentials else flow


def _read_state(path: Path) -> BrowserState:
    remedy = "Write one with Playwright's storageState(), or use agentic-evals login."
    if not path.is_file():
        raise BadInput(f"There is not a storage state {path}.", remedy)
    # A message on its syntax or its values would quote its secrets.
    try:
        data = jsonc.parse(user_files.read_text(path, user_files.RECORDS), path)
        if isinstance(data, dict) and data.keys() & {"cookies", "origins"}:
            return BrowserState.model_validate(data)
    except (BadInput, ValidationError):
        pass
    raise BadInput(f'{path} is not a storage state: JSON with "cookies" and "origins".', remedy)
