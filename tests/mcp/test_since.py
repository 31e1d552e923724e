from tests.support.agent import connected, over_stdio
from tests.support.markup import UNNAMED, faint
from tests.support.project import commit_all, write
from tests.support.server import page


async def test_an_agent_is_told_only_what_its_change_introduced(workspace):
    write(workspace, {"site/a.html": page(UNNAMED), "site/b.html": page("<p>B</p>")})
    commit_all(workspace)
    write(workspace, {"site/a.html": page(UNNAMED + faint("New"))})
    async with connected(over_stdio("--project", str(workspace))) as agent:
        review = (await agent.do("run_suite", url="site", evals=["axe"], since="main"))["review"]
    assert [finding["rule"] for finding in review["findings"]] == ["color-contrast"]
    assert (review["gate"], review["counts"]["introduced"]) == ("failing", 1)
    assert "something added" in review["looks_different"][0]
