import json

import pytest

from tests.support.agent import connected, in_process, over_stdio
from tests.support.command import run
from tests.support.project import plugin, python, write
from tests.support.server import page
from tests.support.shop import JUDGE, SHOP, vague_button

BRAND = {"name": "Colour", "guide": "#0000ff is the colour of buttons.", "weight": 2}


def findings(*arguments):
    done = run("review", *arguments, "--format", "json")
    report = json.loads(done.stdout)
    assert report["complete"], done.stderr
    return {each["rule"]: each["places"] for each in report["findings"]}


@pytest.mark.slow
def test_init_overwrites_nothing_changes_no_review_and_its_examples_work(workspace, model):
    write(
        workspace,
        {
            ".evals/config.json": "// Mine.\n{}",
            "index.html": page('<a href="/" target="_blank">Terms</a>'),
            "notes.txt": "a\n" + "<" * 7 + " HEAD\n",
        },
    )
    assert "kept     .evals/config.json" in run("init").stdout
    assert (workspace / ".evals/config.json").read_text() == "// Mine.\n{}"
    assert findings("index.html", "--preset", "quick-scan", "--no-model") == {}
    examples = "example-new-tabs,example-conflicts,example-tone"
    found = findings("index.html", "--eval", examples, "--trust")
    assert set(found) == {"example-new-tab", "example-conflicts"}
    assert (found["example-conflicts"][0]["file"], found["example-conflicts"][0]["line"]) == (
        "notes.txt",
        2,
    )
    assert [call.rubric for call in model.of_kind("judge")] == ["Tone of voice"]


async def test_a_copy_that_is_edited_overrides_ours(workspace, model, review_html):
    copies = ("content-copy", "principles/plain-language", "deliberation-protocol")
    run("init", *(word for name in copies for word in ("--copy", name)))
    files = sorted((workspace / ".evals").rglob("*.md"))
    assert [file.stem for file in files] == [
        "deliberation-protocol",
        "plain-language",
        "content-copy",
    ]
    ours = [file.read_text().split("\n")[2][:50] for file in files]
    for file, line in zip(files, ours, strict=True):
        file.write_text(file.read_text().replace(line, f"Our own {file.stem}."))
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    await review_html(SHOP, evals=JUDGE)
    sent = "\n".join(call.text for call in model.calls)
    assert [file.stem for file in files if f"Our own {file.stem}." not in sent] == []
    assert [line for line in ours if line in sent] == []


@pytest.mark.slow
def test_what_the_command_scaffolds_runs_unedited_and_the_configs_comments_stay(workspace):
    config = '// Mine.\r\n{\r\n  "evals": {"overflow": false}, // Why.\r\n}\r\n'
    html = page(f'<p class="old">Cheap <b>plants</b></p><p>TODO: {"say " * 200}"cheap"</p>')
    write(workspace, {".evals/config.json": config, "index.html": html})
    for arguments in (
        ("measured", "No old", "--selector", 'p[class="old"]', "--description", 'No """old\\'),
        ("measured", "class", "--pattern", r"(?i)\bcheap\b"),
        ("measured", "Plain"),
        ("command", "Our build", "--command", python("exit(1)")),
    ):
        assert run("scaffold", *arguments).returncode == 0
    assert run("scaffold", "measured", "No old").returncode == 2
    text = (workspace / ".evals/config.json").read_bytes().decode()
    assert "// Mine." in text
    assert "// Why." in text
    assert "\n" not in text.replace("\r\n", "")
    run("trust")
    found = findings("index.html", "--preset", "quick-scan")
    counts = {rule: len(places) for rule, places in found.items()}
    assert counts == {"no-old": 1, "class": 2, "plain": 1, "our-build": 1}


@pytest.mark.slow
async def test_brand_compliance_goes_from_scaffold_to_findings(workspace, model, monkeypatch):
    write(workspace, {"index.html": SHOP})
    claim = {"title": "The button is off brand", "quote": "Proceed"}
    monkeypatch.delenv("AGENTIC_EVALS_MODEL")
    async with in_process(workspace) as agent:
        prompt = await agent.client.get_prompt("create-eval", {"idea": "Brand compliance"})
        assert "scaffold_non_deterministic_eval" in prompt.messages[0].content.text
        made = await agent.do(
            "scaffold_non_deterministic_eval", name="Brand compliance", criteria=[BRAND]
        )
        assert len(made["files"]) == 3
        reply, text = await agent.until_asked_to_judge("index.html")
        assert BRAND["guide"] in text
        ref = next(line.split()[0] for line in text.split("\n") if "Proceed" in line)
        rest = {"problem": "It is green.", "fix": "Make it blue.", "severity": "moderate"}
        claims = [claim | rest | {"ref": ref, "criterion": "brand-compliance/colour"}]
        rows = (await agent.follow(reply, findings=claims))["review"]["findings"]
        assert [each["rule"] for each in rows] == ["brand-compliance/colour"]

    model.scripts["judge"] = lambda call: call.verdict(claim | {"ref": call.ref("Proceed")})
    found = findings("index.html", "--eval", "brand-compliance", "--model", "openai/scripted")
    assert list(found) == ["brand-compliance/colour"]


@pytest.mark.slow
async def test_what_is_registered_runs_by_name_once_trusted_and_writes_nothing(workspace):
    (source,) = plugin("trial", top='print("noise", flush=True)').values()
    write(workspace, {"index.html": SHOP, "checks/trial.py": source, "checks/bad.py": "\ndef ("})
    async with connected(over_stdio("--project", str(workspace))) as agent:
        bad = await agent.call("register_plugin", name="bad", path="checks/bad.py")
        assert "checks/bad.py:2" in bad["message"]
        assert "error" in await agent.call("register_plugin", name="axe", command="echo")
        trial = await agent.do("register_plugin", name="trial", path="checks/trial.py")
        check = await agent.do("register_plugin", name="Check", command=python("exit(1)"))
        assert [reply["evals"][0]["status"] for reply in (trial, check)] == ["untrusted"] * 2
        assert not any((workspace / ".evals").iterdir())
        run("trust")
        for reply, more, rule in (
            (trial, {"url": "index.html"}, "trial-rule"),
            (check, {}, "check"),
        ):
            rows = (await agent.follow(reply, **more))["review"]["findings"]
            assert [each["rule"] for each in rows] == [rule]
        usual = await agent.do("run_suite", url="index.html", preset="quick-scan")
        assert usual["review"]["findings"] == []
        await agent.do("register_plugin", name="check", remove=True)
        assert "error" in await agent.call("run_eval", eval_id="check")
