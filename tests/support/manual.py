"""The examples in the README and the manual."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {path.stem: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page].read_text("utf-8"), re.S | re.M)
    return [text for language, text in found if language in languages]


def command_lines(page):
    text = "".join(blocks(page, "sh", "yaml"))
    return re.findall(r"^(?: *- run: )?agentic-evals (.*?)(?: +# .*)?$", text, re.M)
