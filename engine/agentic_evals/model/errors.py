"""The errors that a user sees: each says what went wrong and what to do about it."""


class Problem(Exception):
    """Something that stopped the work, with its remedy."""

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(f"{message} {remedy}".strip())
        self.message = message
        self.remedy = remedy


class BadInput(Problem):
    """An argument or a project file that the user has to correct."""


class Busy(Problem):
    """Something that another process holds for now."""


class StepFailed(Problem):
    """A step that a judge chose, or that once led to a state, cannot be taken."""


class NotReviewed(Problem):
    """A page that could not be brought into a state worth reviewing."""

    def __init__(self, message: str, remedy: str = "", status: int | None = None) -> None:
        super().__init__(message, remedy)
        self.status = status


class IsSitemap(BadInput):
    """What was taken for a page turns out to list pages."""

    def __init__(self, url: str) -> None:
        super().__init__(f"{url} is a sitemap.", "Name it as a target of its own.")
        self.url = url


class SignedOut(NotReviewed):
    """A page that wants a login which we lack, or which has expired."""


class NoPage(NotReviewed):
    """An address that has nothing, or something other than a web page."""

    may_be_sitemap = False


class Crashed(NotReviewed):
    """The tab or the browser died, so another try may succeed."""


def summarise(error: BaseException) -> str:
    """One line on any exception, for places where a traceback must not appear."""
    if isinstance(error, BaseExceptionGroup):
        return summarise(error.exceptions[0])
    if isinstance(error, Problem):
        return str(error)
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


def first_of(problems: BaseExceptionGroup[Problem]) -> Problem:
    first = problems.exceptions[0]
    return first_of(first) if isinstance(first, BaseExceptionGroup) else first
