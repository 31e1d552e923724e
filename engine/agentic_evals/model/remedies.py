"""The words by which a gap names a remedy that the wizard has a key for.

What writes a gap and what reads it both take them from here. A %s stands for the names that the
key needs.
"""

ALLOW_LINKS = (
    ': %s. Paths that only read can be named under "requests": {"reads": [...]} in the config.'
)
BLOCKED = "the review blocked %s, which might write."
ALLOW_REQUESTS = (
    f'{BLOCKED} If that only reads, add its path to "requests": {{"reads": [...]}} in '
    '.evals/config.json, and otherwise to "writes".'
)
NAME_BUTTON = 'Name its button under "dismiss" in .evals/config.json.'
NAME_BUTTON_AMONG = f'{NAME_BUTTON} It has "%s".'
RAISE_TIMEOUT = "If it is only slow, raise --timeout."
ALLOW_MORE_TIME = "Raise --timeout"
RAISE_MAX_PAGES = "--max-pages raises that."
ACCEPT_CERTIFICATE = "If you trust it, pass --insecure."
SET_READY = (
    'If the page is complete without it, set "ready" in .evals/config.json to a selector that '
    "matches once it has its content."
)
CHECK_READY = 'Check "ready" in .evals/config.json.'
NOT_SIGNED_IN = 'Nothing matches "%s", so we are signed out.'
ANSWERED_401 = (
    "The server answered 401 for %s, so the login may have expired. Renew it, or if that is usual, "
    "set login.signedIn in .evals/config.json. An API on another port gets the login only if it is "
    "in login.origins."
)
SOCKET_REFUSED = (
    "The page's WebSocket to %s was not opened, since it would carry the login's cookies. If that "
    "is your app's server, add it to login.origins."
)
