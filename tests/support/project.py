"""Laying out a project's files."""

import json
import shlex
import subprocess
import sys

PYTHON = shlex.quote(sys.executable)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        path.write_bytes(text.encode())


def commands(*entries):
    return {".evals/commands.json": {"commands": list(entries)}}


def python(source):
    return f"{PYTHON} -c {shlex.quote(source)}"


def plugin(name, body='yield Observation(rule=RULE, detail="Seen.", fix="Mend it.")', top=""):
    source = f'''from agentic_evals import DOM, Note, Observation, Rule, measured, script
{top}
RULE = Rule(id="{name}-rule", title="Our {name}", why="We say so.", severity="serious")

@measured(agent="ux-heuristics", rules=[RULE], viewports="widest")
def {name}(view):
    {body}
'''
    return {f".evals/plugins/deterministic/{name}.py": source}


def lines_of(report):
    return {(p.rule, p.file, p.line) for finding in report.findings for p in finding.places}


def row_of(report, name):
    return next(row for row in report.coverage if row.eval == name)


def git(folder, *arguments):
    who = ("-c", "user.name=A Tester", "-c", "user.email=tester@example.com")
    done = subprocess.run(["git", *who, "-C", folder, *arguments], capture_output=True, check=True)
    return done.stdout.decode().rstrip("\n")


def commit_all(folder):
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Start")


def push_to_github(folder, repository):
    """Returns the bare repository that stands in for the one on GitHub."""
    bare, url = folder.parent / "remote.git", f"https://github.com/{repository}.git"
    git(folder, "init", "--quiet", "--bare", bare)
    git(folder, "config", f"url.{bare.as_posix()}.insteadOf", url)
    git(folder, "remote", "add", "origin", url)
    git(folder, "push", "--quiet", "origin", "main")
    return bare


def snapshot(folder):
    """All that a person would notice of their own work."""
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    asked = (
        ("status", "--porcelain"),
        ("diff", "--cached"),
        ("stash", "list"),
        ("worktree", "list"),
    )
    return {path: path.read_bytes() for path in paths}, [git(folder, *each) for each in asked]
