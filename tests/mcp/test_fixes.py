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
        words = dict.fromkeys(task["needs_words"], "Close")
        step = {"session_id": reply["session_id"], "action": "choose_action", "choice": "fix"}
        reply = await agent.do("wizard_advance", **step, words=words)
        assert [each["standing"] for each in reply["fixes"]] == ["verified", "verified"]
        assert git(workspace, "branch", "--list", "agentic*") == ""
        branch, reply = reply["destination"], await agent.follow(reply)
        assert [each["result"] for each in reply["items"]] == ["created"]
    mended = git(workspace, "show", f"{branch}:index.html")
    assert "#767676" in mended
    assert '<button aria-label="Close">' in mended
