"""The commands for texts and answers. As the others do, they import the engine only when run."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from agentic_evals.cli import options as o
from agentic_evals.cli.exits import errors_explained, leave

Rubric = Annotated[str, Option(metavar="ID", help="A rubric's id, or its file.")]
Checks = Annotated[
    list[str] | None,
    Option(metavar="REGEX", help="What the text must match, in any case. Repeatable."),
]
Questions = Annotated[Path, Option(metavar="FILE", help="A list of questions.")]

texts = Typer()
answers = Typer(
    help="Collect an MCP server's answers, and grade them against a key.", no_args_is_help=True
)


@texts.command()
@o.taking(o.Spending)
def judge(
    context: Context,
    text: Annotated[str | None, Argument(metavar="FILE|TEXT", help="Default: stdin.")] = None,
    rubric: Rubric = "writing-clarity",
    check: Checks = None,
    samples: Annotated[int, Option(metavar="N", min=1, max=9, help="Take the median of N.")] = 1,
    threshold: Annotated[
        float, Option(metavar="SCORE", min=0, max=10, help="Exit with 1 below this score.")
    ] = 0,
    style: o.Format = o.ListFormat.TEXT,
    project: o.ProjectFolder = None,
) -> None:
    """Score any text against a rubric."""
    with errors_explained():
        from agentic_evals.cli.parsing import review_options
        from agentic_evals.cli.texts import Task, run_judge

        task = Task(text, rubric, check or [], style, project, review_options(context))
        leave(run_judge(task, samples, threshold))


@texts.command()
@o.taking(o.Spending)
def iterate(
    context: Context,
    brief: Annotated[str | None, Argument(metavar="BRIEF|FILE", help="Default: stdin.")] = None,
    rubric: Rubric = "writing-clarity",
    check: Checks = None,
    threshold: Annotated[
        float, Option(metavar="SCORE", min=0, max=10, help="The score to reach.")
    ] = 8,
    max_rounds: Annotated[int, Option(metavar="N", min=1, max=10)] = 3,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what it could cost.")] = False,
    yes: Annotated[bool, Option("--yes", help="Go on though it could cost over $0.50.")] = False,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write the best text here.")] = None,
    style: o.Format = o.ListFormat.TEXT,
    project: o.ProjectFolder = None,
) -> None:
    """Write to a brief, and revise until the text reaches a score."""
    with errors_explained():
        from agentic_evals.cli.parsing import review_options
        from agentic_evals.cli.texts import Task, run_iterate

        task = Task(brief, rubric, check or [], style, project, review_options(context))
        leave(run_iterate(task, threshold, max_rounds, dry_run, yes, output))


@answers.command()
@o.taking(o.Spending)
def collect(
    context: Context,
    questions: Questions = Path("EVALUATION_SET_1.md"),
    server: Annotated[
        str | None, Option(metavar="COMMAND|URL", help="An MCP server. Add --tool or --model.")
    ] = None,
    tool: Annotated[
        str | None, Option(metavar="NAME", help="Ask this tool, with no model.")
    ] = None,
    argument: Annotated[
        str | None, Option(metavar="NAME", help="The tool's parameter for the question.")
    ] = None,
    header: Annotated[
        list[str] | None, Option(metavar="'NAME: VALUE'", help="For the server's URL. Repeatable.")
    ] = None,
    command: Annotated[
        str | None, Option(metavar="LINE", help="Instead, a program that reads stdin.")
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Default: the questions' name, with _OUTPUT.")
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", min=0.1, help="For one question.")] = 120,
    fresh: Annotated[
        bool, Option("--fresh", help="Ask again the questions that have an answer.")
    ] = False,
    style: o.Format = o.ListFormat.TEXT,
    project: o.ProjectFolder = None,
) -> None:
    """Ask each question, and save the answers and the transcript. It resumes."""
    with errors_explained():
        from agentic_evals.cli.answers import run_collect
        from agentic_evals.cli.parsing import review_options
        from agentic_evals.project.root import open_project
        from agentic_evals.services.answers import Way
        from agentic_evals.services.plans import model_for_texts

        options, found = review_options(context), open_project(project)
        model = model_for_texts(options, found) if server and not tool else None
        way = Way(command, server, tool, argument, options.given.headers, model, timeout)
        leave(run_collect(found, questions, output, way, fresh, style))


@answers.command()
@o.taking(o.Spending)
def grade(
    context: Context,
    file: Annotated[Path, Argument(metavar="ANSWERS")] = Path("EVALUATION_SET_1_OUTPUT.md"),
    questions: Questions = Path("EVALUATION_SET_1.md"),
    key: Annotated[Path, Option(metavar="FILE")] = Path("EVALUATION_SET_1_ANSWER_KEY.md"),
    out: Annotated[Path, Option(metavar="DIR", help="Where the three files go.")] = Path(),
    judge_command: Annotated[
        str | None, Option(metavar="CMD", help="Pipe the prompt to this chat program.")
    ] = None,
    scores: Annotated[
        Path | None, Option(metavar="FILE", help="Read lines such as 'Q1: 8 - reason'.")
    ] = None,
    scale: Annotated[int, Option(metavar="N", min=1, max=100, help="The highest score.")] = 10,
    threshold: Annotated[
        float | None,
        Option(metavar="SCORE", help="The lowest score that passes. Default: 6 of 10."),
    ] = None,
    prompt: Annotated[Path | None, Option(metavar="FILE", help="Your guide for the judge.")] = None,
    min_pass_rate: Annotated[
        str | None, Option(metavar="PERCENT", help="Exit with 1 below this.")
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", min=0.1, help="For the command.")] = 600,
    style: o.Format = o.ListFormat.TEXT,
    project: o.ProjectFolder = None,
) -> None:
    """Grade the answers against the key."""
    with errors_explained():
        from agentic_evals.cli.answers import run_grade
        from agentic_evals.cli.parsing import review_options
        from agentic_evals.project.root import open_project
        from agentic_evals.services.answers import Grader, pass_rate_of, scale_of

        rate = None if min_pass_rate is None else pass_rate_of(min_pass_rate)
        marking = scale_of(scale, threshold)
        grader = Grader(open_project(project), file, questions, key, out, marking, prompt, rate)
        leave(run_grade(grader, judge_command, scores, timeout, review_options(context), style))
