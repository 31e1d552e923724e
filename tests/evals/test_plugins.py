import json

import pytest

import agentic_evals
from agentic_evals.model.errors import BadInput
from tests.support.command import run
from tests.support.manual import blocks
from tests.support.project import lines_of, plugin, row_of, write
from tests.support.server import page
from tests.support.shop import FAULTY, SHOP

JUDGED = ".evals/plugins/non-deterministic/tone.json"


def test_the_public_names():
    assert {name: getattr(agentic_evals, name) for name in agentic_evals.__all__}.keys() == {
        *("DOM", "Depth", "Element", "Files", "Note", "Observation", "Rule", "View"),
        *("measured", "measured_files", "script"),
    }


async def test_the_manuals_plugins_work(workspace, review_html):
    sources = blocks("plugins", "python")
    write(workspace, {f".evals/plugins/deterministic/{n}.py": s for n, s in enumerate(sources)})
    write(workspace, {"src/a.css": "a {\n  color: red !important;\n}"})
    html = page('<p style="font-size:9px">Small</p><form></form><form><button>Go</button></form>')
    report = await review_html(html, trust=True, skip=("accessibility",))
    own = {f.rule: f.places[0] for f in report.findings}
    assert own["tiny-text"].snippet.endswith("Small</p>")
    assert own["form-without-button"].selector.endswith("form:nth-of-type(1)")
    assert ("no-important", "src/a.css", 2) in lines_of(report)


@pytest.mark.slow
def test_a_plugin_replaces_a_built_in_and_what_it_prints_stays_out_of_the_json(workspace, site):
    site.routes["/"] = FAULTY
    body = 'print("working"); yield Observation(rule=RULE, detail="Seen.", fix="Mend it.")'
    write(workspace, plugin("axe", body, top='print("loading")'))

    def rules(*more):
        done = run("review", site.url, "--eval", "axe", "--format", "json", *more)
        return done.returncode, {each["rule"] for each in json.loads(done.stdout)["findings"]}

    assert rules("--trust") == (1, {"axe-rule"})
    assert rules() == (3, {"image-alt"})


async def test_a_broken_plugin_is_reported_with_its_line_and_the_rest_run(workspace, review_html):
    write(
        workspace,
        plugin("works")
        | plugin("syntax", "yield (")
        | plugin("imports", top="import no_such_module")
        | plugin("exits", top="raise SystemExit(0)")
        | plugin("crashes", "yield {}['key']")
        | plugin("strings", "yield 'a fault'")
        | plugin("rules", top="Rule(id='a', title='b', why='c', severity='high')")
        | {
            ".evals/config.json": {"evals": {"inner": True}},
            ".evals/plugins/deterministic/outer.py": "def inner(view):\n    (",
            ".evals/plugins/deterministic/empty.py": "",
            ".evals/plugins/deterministic/_helper.py": "raise SystemExit",
            ".evals/plugins/other.js": "",
            JUDGED: '{\n  "rubric": "content-cpy"\n}',
        },
    )
    report = await review_html(SHOP, trust=True, preset="full-review", skip=("accessibility",))
    reasons = {row.eval: row.reason for row in report.coverage if row.outcome == "errored"}
    expected = {
        "syntax": "syntax.py:7: SyntaxError",
        "imports": "imports.py:2: ModuleNotFoundError",
        "exits": "exits.py:2: SystemExit",
        "crashes": "crashes.py:7: KeyError",
        "strings": "strings.py:5 gave a str",
        "rules": "rules.py:2: The severity of a Rule",
        "outer": "outer.py:2: SyntaxError",
        "empty": "empty.py declares no eval",
        "other": "other.js is no plugin",
        "tone": 'tone.json:2:3 has the unknown rubric "content-cpy". Did you mean content-copy?',
    }
    assert reasons.keys() == expected.keys()
    assert [name for name, text in expected.items() if text not in reasons[name]] == []
    assert "works-rule" in {finding.rule for finding in report.findings}
    assert not report.complete


async def test_a_judged_plugin_gets_its_rubric_and_only_the_evidence_it_names(
    workspace, model, review_html
):
    write(workspace, {JUDGED: {"rubric": "rubrics/Content-Copy.md", "evidence": "outline"}})
    report = await review_html(SHOP, evals=("tone",))
    (call,) = model.of_kind("judge")
    assert (call.images, row_of(report, "tone").conclusive) == ([], True)
    assert [(card.agent, card.rubric) for card in report.scores] == [
        ("visual-design", "content-copy")
    ]


@pytest.mark.slow
async def test_a_finding_whose_plugin_changed_or_went_is_unverifiable(workspace, site, start):
    site.routes["/"] = SHOP
    write(workspace, plugin("axe") | plugin("ours"))
    wizard = start(site.url, evals=("axe", "ours"), trust=True)
    await wizard.run(lambda _: None)
    assert {each.outcome for each in (await wizard.verify()).results} == {"still-failing"}
    write(workspace, plugin("ours", "return open('ran', 'w').close()"))
    (workspace / ".evals/plugins/deterministic/axe.py").unlink()
    assert {each.outcome for each in (await wizard.verify()).results} == {"unverifiable"}
    assert not (workspace / "ran").exists()


def test_two_plugins_of_one_name_are_refused(workspace, start):
    write(workspace, plugin("tone") | {JUDGED: {"rubric": "content-copy"}})
    with pytest.raises(BadInput, match=r"tone\.py and your tone\.json"):
        start("localhost:1")
