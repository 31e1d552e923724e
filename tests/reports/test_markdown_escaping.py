import random
import re

import pytest
from markdown_it import MarkdownIt

from agentic_evals.github.access import repository_of
from agentic_evals.github.issue import draft
from agentic_evals.github.marker import parse
from agentic_evals.project.git import Remote
from agentic_evals.reports.markdown_escaping import fenced, literal
from tests.support.data import at_deliberate, sighting

PARSER = MarkdownIt("gfm-like")
PIECES = [
    *("@name", "#12", "fixes", "GH-3", "`", "``", "```", "[/b]", "input[type=text]", "*a*", "_b_"),
    *(
        "<img src=x>",
        "<!--",
        "-->",
        "[a](http://x)",
        "![i](y)",
        "http://x.test",
        "www.x.test",
        "\\",
    ),
    *("#", "-", "1.", ">", "~~", "|", "&amp;", ":tada:", "===", "word", ".", ",", " ", " ", " "),
]


@pytest.mark.parametrize("seed", range(5))
def test_any_text_is_rendered_as_itself_and_mentions_nobody(seed):
    draw = random.Random(seed)
    for _ in range(400):
        text = "".join(draw.choices(PIECES, k=draw.randint(1, 8))).strip() or "word"
        tokens = PARSER.parse(literal(text))
        assert [each.type for each in tokens] == ["paragraph_open", "inline", "paragraph_close"], (
            text
        )
        parts = tokens[1].children
        assert {part.type for part in parts} <= {"text", "code_inline"}, text
        assert "".join(part.content for part in parts).split() == text.split()
        prose = " ".join(part.content for part in parts if part.type == "text")
        assert not re.search(r"@\w|#\d|\bGH-\d|:\w+:", prose), text


def test_a_fence_is_longer_than_any_within_it():
    [token] = PARSER.parse(fenced("```\n@name\n````"))
    assert token.content == "```\n@name\n````\n"


def test_a_huge_finding_fits_githubs_limits_with_its_marker():
    wizard = at_deliberate(
        *(sighting(name=f"{'n' * 300}{n}", title="t" * 400) for n in range(3000))
    )
    issue = draft(wizard.report.findings[0], wizard.plan, "run", wizard.project.issue_template)
    assert len(issue.title) == 256
    assert len(issue.body) <= 65536
    assert parse(issue.body).keys == issue.keys


def test_a_marker_quoted_from_a_page_does_not_count():
    assert parse("<!-- agentic-evals:1 P-page -->\n<!-- agentic-evals:1 P-ours -->").keys == (
        "P-ours",
    )


def test_only_a_remote_on_github_names_the_repository(monkeypatch):
    monkeypatch.delenv("GITHUB_API_URL")
    assert repository_of(Remote("github.com", "acme/shop")) == "acme/shop"
    assert repository_of(Remote("gitlab.com", "acme/shop")) is None
    monkeypatch.setenv("GITHUB_API_URL", "https://git.acme.example/api/v3")
    assert repository_of(Remote("git.acme.example", "acme/shop")) == "acme/shop"
    assert repository_of(Remote("github.com", "acme/shop")) is None
