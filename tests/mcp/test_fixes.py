from tests.support.agent import in_process
from tests.support.project import commit_all, git, write
from tests.support.server import page


async def test_fix_previews_its_patches_and_leaves_the_caller_the_rest(workspace):
    write(workspace, {"index.html": page('<p style="color: #aaa">Faint</p>\n<button></button>')})
    commit_all(workspace)
    async with in_process() as agent:
        reply = await agent.do("wizard_start", url="index.html", preset="quick-scan", judge=False)
        reply = await agent.follow(await agent.follow(reply))
        ((fix,), (task,)) = reply["fixes"], reply["tasks"]
        assert (fix["standing"], "#767676" in fix["diff"]) == ("verified", True)
        assert (task["title"], task["source"]) == ("Buttons have no name", "index.html:2")
        assert git(workspace, "branch", "--list", "agentic*") == ""
        branch, reply = reply["destination"], await agent.follow(reply)
        assert [each["result"] for each in reply["items"]] == ["created"]
    assert "#767676" in git(workspace, "show", f"{branch}:index.html")
