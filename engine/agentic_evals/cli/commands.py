"""The command line. Commands import the engine only when they run, which keeps --help fast."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from agentic_evals.cli import options as o
from agentic_evals.cli import text_commands
from agentic_evals.cli.exits import errors_explained, leave

app = Typer(
    name="agentic-evals",
    help="UI review in a real browser, where every finding comes with proof.",
    epilog="Exit codes: 0 clean, 1 a violation at or above --fail-on, 2 bad usage, 3 incomplete.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.add_typer(text_commands.texts)
app.add_typer(text_commands.answers, name="answers")


@app.command()
@o.taking(*o.OF_A_REVIEW)
def review(
    context: Context,
    project: o.ProjectFolder = None,
    style: o.ReportStyle = None,
    output: o.ReportFiles = None,
    resume: Annotated[
        bool, Option("--resume", help="Review only what the latest run left undone.")
    ] = False,
) -> None:
    """Review pages without the wizard, and print a report."""
    with errors_explained():
        from agentic_evals.cli.parsing import review_options
        from agentic_evals.project.root import open_project
        from agentic_evals.services.head_start import HeadStart

        options, opened = review_options(context), open_project(project)
        with nullcontext(context.obj) if context.obj else HeadStart() as start:
            has_pages = options.targets or options.demo or opened.config.usual_targets
            if (has_pages or options.app) and options.uses_own_browser:
                start.start_browser(options.block_external)
            from agentic_evals.cli.review import run_review

            leave(run_review(options, opened, style, output or [], resume, start))


@app.command()
@o.taking(o.Pages, o.Checks, o.Loading, o.Reaching)
def watch(context: Context, project: o.ProjectFolder = None) -> None:
    """Review once, and then check again whatever a saved file touches, until Ctrl+C."""
    with errors_explained():
        from agentic_evals.cli.parsing import review_options
        from agentic_evals.cli.watch import run_watch

        leave(run_watch(review_options(context), project))


@app.command()
def report(
    ids: Annotated[
        list[str] | None, Argument(metavar="FINDING_ID", help="Print only these, each in full.")
    ] = None,
    style: o.ReportStyle = None,
    output: o.ReportFiles = None,
    project: o.ProjectFolder = None,
) -> None:
    """Print the latest run's report again, in any format."""
    with errors_explained():
        from agentic_evals.cli.report import show_report

        show_report(ids or [], style, output or [], project)


@app.command()
def dismiss(
    ids: Annotated[list[str], Argument(metavar="FINDING_ID")],
    reason: Annotated[str, Option(metavar="TEXT", help="Why, for whoever reads it later.")],
    project: o.ProjectFolder = None,
) -> None:
    """Set findings aside, in this run and in later ones, through .evals/dismissed.json."""
    with errors_explained():
        from agentic_evals.cli.dismiss import run_dismiss

        run_dismiss(ids, reason, project)


@app.command()
@o.taking(o.Reaching, o.Judges)
def verify(
    context: Context,
    ids: Annotated[
        list[str] | None,
        Argument(metavar="FINDING_ID", help="Default: the kept findings, or else all."),
    ] = None,
    style: o.Format = o.ListFormat.TEXT,
    project: o.ProjectFolder = None,
    trust: o.Trust = False,
) -> None:
    """Check on fresh evidence whether findings are fixed, and what the change broke."""
    with errors_explained():
        from agentic_evals.cli.parsing import review_options
        from agentic_evals.cli.verify import run_verify

        leave(run_verify(ids or [], style, project, review_options(context)))


@app.command()
@o.taking(o.Loading, o.Headers)
def login(
    context: Context,
    url: Annotated[
        str | None, Argument(metavar="URL", help="Default: the config's target.")
    ] = None,
    by_flow: Annotated[
        str | None, Option("--flow", metavar="NAME", help="Let a flow sign in, with no window.")
    ] = None,
    forget: Annotated[bool, Option("--forget", help="Delete the saved login.")] = False,
    project: o.ProjectFolder = None,
    trust: o.Trust = False,
) -> None:
    """Sign in once in a browser's window, and save that for later reviews."""
    with errors_explained():
        from agentic_evals.cli.login import run_login
        from agentic_evals.cli.parsing import review_options

        run_login(url, by_flow, forget, project, review_options(context))


@app.command()
@o.taking(o.Pages, o.Checks, o.Loading, o.Reaching)
def baseline(
    context: Context,
    verb: Annotated[
        o.BaselineVerb, Argument(metavar="accept|prune", case_sensitive=False, hidden=True)
    ],
    project: o.ProjectFolder = None,
) -> None:
    """Accept today's violations for --new-only, or prune those that are fixed.

    It takes the latest run. Given a target or any of review's options, it reviews afresh.
    """
    with errors_explained():
        from agentic_evals.cli.baseline import run_baseline
        from agentic_evals.cli.parsing import review_options

        leave(run_baseline(verb, project, review_options(context)))


@app.command()
@o.taking(o.Judges)
def serve(
    context: Context,
    http: Annotated[bool, Option("--http", help="Serve streamable HTTP instead of stdio.")] = False,
    host: Annotated[
        str,
        Option(
            metavar="ADDRESS", help="With --http. Any but loopback needs AGENTIC_EVALS_MCP_TOKEN."
        ),
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="With --http.")] = 8765,
    project: o.ProjectFolder = None,
    wait: Annotated[
        float, Option(metavar="SECONDS", min=0, max=44, help="How long a call may block.")
    ] = 40,
) -> None:
    """Serve the same engine to coding agents, over MCP."""
    with errors_explained():
        from agentic_evals.cli.parsing import review_options
        from agentic_evals.cli.serve import run_serve

        run_serve((host, port) if http else None, project, review_options(context), wait)


@app.command()
@o.taking(o.Reaching)
def issues(
    context: Context,
    ids: Annotated[
        list[str] | None,
        Argument(
            metavar="FINDING_ID",
            help="Default: the kept findings, or else the P0 and P1 violations.",
        ),
    ] = None,
    repo: Annotated[
        str | None, Option(metavar="OWNER/NAME", help="Default: the git remote.")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do it, rather than preview it.")] = False,
    public: Annotated[
        bool, Option("--public", help="File text from behind a login in a public repository.")
    ] = False,
    limit: Annotated[
        int | None, Option(metavar="N", min=1, help="File at most N findings. Default: 20.")
    ] = None,
    project: o.ProjectFolder = None,
) -> None:
    """File the latest run's findings on GitHub, and update, close or reopen those filed before."""
    with errors_explained():
        from agentic_evals.cli.issues import run_issues
        from agentic_evals.cli.parsing import review_options

        leave(
            run_issues(ids or [], repo, yes, public, limit, project, review_options(context).given)
        )


@app.command()
def comment(
    number: Annotated[
        int | None,
        Option("--pr", metavar="N", min=1, help="Default: the workflow's, or else the branch's."),
    ] = None,
    repo: Annotated[
        str | None, Option(metavar="OWNER/NAME", help="Default: the workflow's, or the git remote.")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do it, rather than preview it.")] = False,
    public: Annotated[
        bool, Option("--public", help="Quote text from behind a login in a public repository.")
    ] = False,
    project: o.ProjectFolder = None,
) -> None:
    """Keep one comment on the pull request up to date with the latest run."""
    with errors_explained():
        from agentic_evals.cli.comment import run_comment

        run_comment(repo, number, yes, public, project)


@app.command()
@o.taking(o.Reaching, o.Judges)
def fix(
    context: Context,
    ids: Annotated[
        list[str] | None,
        Argument(
            metavar="FINDING_ID",
            help="Default: the kept findings, or else the P0 and P1 violations and all that a rule "
            "can fix.",
        ),
    ] = None,
    text: Annotated[
        list[str] | None,
        Option(
            metavar="ID=WORDS",
            help="The name, label or alternative text that a fix lacks. Repeat it for each.",
        ),
    ] = None,
    repo: Annotated[
        str | None, Option(metavar="OWNER/NAME", help="For the pull request. Default: the remote.")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do it, rather than preview it.")] = False,
    public: Annotated[
        bool, Option("--public", help="Quote text from behind a login in a public repository.")
    ] = False,
    unverified: Annotated[
        bool, Option("--unverified", help="Also take the fixes that could not be verified.")
    ] = False,
    style: o.Format = o.ListFormat.TEXT,
    project: o.ProjectFolder = None,
    trust: o.Trust = False,
) -> None:
    """Fix the latest run's findings in a copy, verify the fixes, and open a pull request."""
    with errors_explained():
        from agentic_evals.cli.fix import run_fix
        from agentic_evals.cli.parsing import review_options

        options, words = review_options(context), text or []
        leave(run_fix(ids or [], words, repo, yes, public, unverified, style, project, options))


@app.command()
def conformance(
    output: Annotated[Path | None, Option(metavar="FILE", help="Write it to this file.")] = None,
    project: o.ProjectFolder = None,
) -> None:
    """Print the latest run's table of WCAG criteria, as a conformance report in Markdown."""
    with errors_explained():
        from agentic_evals.cli.conformance import show_conformance

        show_conformance(output, project)


@app.command()
def history(
    limit: Annotated[int, Option(metavar="N", min=1, help="Show the last N runs.")] = 20,
    style: o.Format = o.ListFormat.TEXT,
    project: o.ProjectFolder = None,
) -> None:
    """Show this app's runs and their trend."""
    with errors_explained():
        from agentic_evals.cli.history import show_history

        show_history(limit, style, project)


@app.command()
def scan(
    style: o.Format = o.ListFormat.TEXT,
    project: o.ProjectFolder = None,
) -> None:
    """Show what the project is built with, and the evals that this gives it."""
    with errors_explained():
        from agentic_evals.cli.project import show_scan

        show_scan(project, style)


@app.command()
def init(
    copy: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Copy a built-in rubric or text to edit, or all. Repeatable."),
    ] = None,
    project: o.ProjectFolder = None,
) -> None:
    """Create .evals/ with examples. It never overwrites."""
    with errors_explained():
        from agentic_evals.cli.project import run_init

        run_init(project, copy or [])


@app.command()
def scaffold(
    kind: Annotated[
        o.EvalKind, Argument(metavar="measured|command|judged", case_sensitive=False, hidden=True)
    ],
    name: Annotated[str, Argument(metavar="NAME", help="The new eval's id.")],
    description: Annotated[str, Option(metavar="TEXT", help="What it checks.")] = "",
    agent: Annotated[str | None, Option(metavar="ID", help="The agent that it belongs to.")] = None,
    selector: Annotated[
        str | None, Option(metavar="CSS", help="measured: the elements that are faults.")
    ] = None,
    pattern: Annotated[
        str | None, Option(metavar="REGEX", help="The text, or the output, that is a fault.")
    ] = None,
    command: Annotated[str | None, Option(metavar="LINE", help="command: what to run.")] = None,
    criterion: Annotated[
        list[str] | None, Option(metavar="'NAME: GUIDE'", help="judged: a criterion. Repeatable.")
    ] = None,
    project: o.ProjectFolder = None,
) -> None:
    """Add an eval of your own to .evals/, ready to run."""
    with errors_explained():
        from agentic_evals.cli.project import run_scaffold

        given = {"selector": selector, "pattern": pattern, "command": command}
        run_scaffold(kind, name, description, project, agent=agent, criterion=criterion, **given)


@app.command()
def trust(
    only_lists: Annotated[bool, Option("--list", help="Show the code, and trust nothing.")] = False,
    revoke: Annotated[bool, Option("--revoke", help="Stop trusting this project.")] = False,
    project: o.ProjectFolder = None,
) -> None:
    """Let reviews run this project's plugins, commands and linter configs, as they are now."""
    with errors_explained():
        from agentic_evals.cli.project import run_trust

        run_trust(project, only_lists, revoke)


@app.command()
def doctor(
    install: Annotated[
        bool, Option("--install", help="Download what is missing into your cache.")
    ] = False,
) -> None:
    """Check that this machine has what a review needs."""
    with errors_explained():
        from agentic_evals.cli.doctor import run_doctor

        leave(run_doctor(install))
