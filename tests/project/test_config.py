import json

import jsonschema
import pytest

from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.planning.planner import make_plan
from agentic_evals.project.root import open_project
from agentic_evals.services.init import write_starter
from tests.support.command import run
from tests.support.project import write
from tests.support.server import page
from tests.support.shop import FAULTY

CLEAN = {
    "targets": ["localhost:1"],
    "preset": "quick-scan",
    "level": "AAA",
    "viewports": ["1000x700"],
    "evals": {"keyboard": True, "overflow": False},
    "rules": {"region": False, "eslint/no-var": False},
    "budget": {"maxCost": 1},
    "thresholds": {"failOn": "P2", "lighthouse": {"best-practices": 90}},
}
AS_SAVED = """\ufeff// Ours.\r
{ "$schema": "x", "targets": "localhost:1", "preset": "Quick Scan", "level": "aaa",\r
  "viewports": [{"width": 1000, "height": 700},], /* one */\r
  "evals": {"Keyboard": true, "overflow": false,}, "rules": {"Region": false, "eslint/no-var": false},\r
  "budget": {"maxCost": 1.0}, "thresholds": {"failOn": "p2", "lighthouse": {"Best Practices": 90}},\r
}"""  # noqa: E501


def plan(workspace, config, **options):
    write(workspace, {".evals/config.json": config})
    return make_plan(Options(**options), open_project())


def test_config_fills_in_what_no_flag_says_however_it_was_saved(workspace):
    clean = plan(workspace, CLEAN)
    assert clean == plan(workspace, AS_SAVED)
    assert (clean.preset, list(map(str, clean.viewports))) == ("quick-scan", ["1000x700"])
    assert (clean.options.level, clean.options.fail_on, clean.options.max_cost) == ("AAA", "P2", 1)
    assert {"keyboard", "overflow"}.intersection(clean.evals) == {"keyboard"}
    flagged = plan(workspace, CLEAN, level="AA", preset="deep-dive", evals=("overflow",))
    assert (flagged.options.level, flagged.preset) == ("AA", "deep-dive")
    assert "overflow" in flagged.evals


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("config", '{\n "targts": []}', r'config\.json:2:2 .* key "targts". Did you mean targets'),
        ("config", '{"budget": {\n"max_cost": 1}}', r":2:1 .*Did you mean maxCost"),
        ("config", '{"preset": "quik-scan"}', r":1:2 .*Did you mean quick-scan"),
        ("config", '{"evals": {\n\n"keybord": false}}', r":3:1 .*Did you mean keyboard"),
        ("config", '{"rules": {"color-contrst": false}}', "Did you mean color-contrast"),
        ("config", '{"evals": {"axe": "off"}}', r':1:12 has a wrong "axe"'),
        ("config", '{"evals": ["axe"]}', "JSON object"),
        ("config", '{"viewports": ["800x600", "wide"]}', r":1:27 .*1280x800"),
        ("config", '{"thresholds": {"lighthouse": {"sio": 90}}}', "Did you mean seo"),
        ("config", '{"thresholds": {"lighthouse": {"seo": 0.9}}}', "90"),
        ("config", "[]", "JSON object"),
        ("commands", '{"commands": [{"name": "a",\n"comand": "b"}]}', r":2:1 .*mean command\?"),
        ("commands", '{"commands": [{"name": "a"}]}', r':1:15 has no "command"'),
        ("commands", '{"commands": [{"name": "a", "command": "b", "kind": "bild"}]}', "mean build"),
        ("commands", '{"commands": [{"name": "a", "command": "b", "pattern": "("}]}', "regular"),
        ("commands", '{"commands": [{"name": "a", "command": "b", "failOn": "pattern"}]}', "add a"),
    ],
)
def test_a_mistake_gets_its_place_and_its_remedy(workspace, file, text, message):
    write(workspace, {f".evals/{file}.json": text})
    with pytest.raises(BadInput, match=message):
        make_plan(Options(targets=("localhost:1",)), open_project())


@pytest.mark.slow
def test_a_rule_can_be_muted_or_checked_above_the_level(workspace, site):
    site.routes["/"] = FAULTY.replace("#222222", "#707070")
    rules = {"image-alt": False, "color-contrast-enhanced": True}
    config = {"rules": rules, "thresholds": {"failOn": "none"}}
    write(workspace, {".evals/config.json": config})
    done = run("review", site.url, "--eval", "axe", "--format", "json")
    report = json.loads(done.stdout)
    assert [each["rule"] for each in report["findings"]] == ["color-contrast-enhanced"]
    assert [each["rule"] for each in report["dismissed"]] == ["image-alt"]
    assert done.returncode == 0
    assert run("review", site.url, "--eval", "axe", "--fail-on", "P1").returncode == 1


@pytest.mark.slow
async def test_a_model_in_config_is_used_only_once_trusted(
    workspace, model, monkeypatch, review_html
):
    monkeypatch.delenv("AGENTIC_EVALS_MODEL")
    write(workspace, {".evals/config.json": {"model": "openai/own", "budget": {"maxCost": 50}}})
    untrusted = await review_html(page("<p>Hi"), evals=("content-copy",))
    assert (model.calls, untrusted.model) == ([], None)
    assert "Not trusted: the model openai/own, up to $50" in untrusted.notes[0]
    assert (
        await review_html(page("<p>Hi"), evals=("content-copy",), trust=True)
    ).model == "openai/own"


def test_the_schemas_take_good_files_and_refuse_bad_ones(workspace):
    write_starter(open_project())

    def read(name):
        return json.loads((workspace / ".evals" / name).read_text())

    for name in ("config", "commands"):
        jsonschema.validate(read(f"{name}.json"), read(f"{name}.schema.json"))
    jsonschema.validate(CLEAN, read("config.schema.json"))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"preset": "quick"}, read("config.schema.json"))
