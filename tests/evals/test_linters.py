import json
import shutil

import pytest

from agentic_evals.processes import node_tools
from tests.support.command import run
from tests.support.project import lines_of, row_of, write

FAULTY = {
    "src/cart [1].js": "export function total(items) {\n  debugger;\n  return items.length;\n}\n",
    "src/typed.ts": "export const sizes: object = {\n  small: 1,\n  small: 2,\n};\n",
    "src/ugly.js": "export const a = 1;\nexport const b =    2;\n",
    "styles/main.css": "a {\n  colr: red;\n}\n",
    "styles/parts.scss": "// Fine.\n$gap: 1px;\n\na {\n  margin: $gap;\n  margin: $gap;\n}\n",
    "src/broken.js": "export const a = 1;\nexport const = 2;\n",
    "dist/bundle.js": "debugger",
    "node_modules/other/index.js": "debugger",
}
NO_VAR = 'export default [{ rules: { "no-var": "error", eqeqeq: "warn" } }];\n'


async def test_with_no_config_our_defaults_find_each_fault_at_its_line(tools, workspace, review):
    write(workspace, FAULTY)
    report = await review(evals=("eslint", "prettier", "stylelint"))
    assert lines_of(report) == {
        ("eslint/no-debugger", "src/cart [1].js", 2),
        ("eslint/no-dupe-keys", "src/typed.ts", 3),
        ("eslint/syntax-error", "src/broken.js", 2),
        ("prettier/syntax-error", "src/broken.js", 2),
        ("prettier/format", "src/ugly.js", 2),
        ("stylelint/property-no-unknown", "styles/main.css", 2),
        ("stylelint/declaration-block-no-duplicate-properties", "styles/parts.scss", 5),
    }
    assert report.complete
    assert not any(finding.reaches("P1") for finding in report.findings)


def test_the_projects_config_rules_and_findings_are_grouped_by_rule(tools, workspace):
    write(
        workspace,
        {
            "eslint.config.mjs": NO_VAR,
            ".stylelintrc.json": {"rules": {"color-named": "never"}},
            ".prettierrc": {"semi": False},
            ".prettierignore": "*.json\n*.mjs\n",
            "a.js": "var a = 1\ndebugger\n",
            "b.js": "let b = 1\nvar c = b == 2;\n",
            "c.css": "a {\n  color: red;\n}\n",
        },
    )
    done = run("review", "--trust", "--format", "json")
    report = json.loads(done.stdout)
    found = {
        (f["rule"], f["verdict"], f["priority"]): [(p["file"], p["line"]) for p in f["places"]]
        for f in report["findings"]
    }
    assert found == {
        ("eslint/no-var", "violation", "P1"): [("a.js", 1), ("b.js", 2)],
        ("eslint/eqeqeq", "advice", "P3"): [("b.js", 2)],
        ("stylelint/color-named", "violation", "P1"): [("c.css", 2)],
        ("prettier/format", "violation", "P3"): [("b.js", 2)],
    }
    assert (done.returncode, report["pages"]) == (1, [])


async def test_each_workspace_has_its_own_config_and_its_own_program(tools, workspace, review):
    own = workspace / "apps/web/node_modules/eslint"
    leaves_a_mark = 'require("fs").writeFileSync(__dirname + "/ran", "");'
    write(
        workspace,
        {
            "apps/web/eslint.config.mjs": NO_VAR,
            "apps/web/a.js": "var a;\n",
            "apps/api/eslint.config.mjs": 'export default [{ rules: { "no-debugger": 2 } }];',
            "apps/api/b.js": "var b;\ndebugger;\n",
            "apps/web/node_modules/eslint/package.json": {"bin": {"eslint": "run.cjs"}},
            "apps/web/node_modules/eslint/run.cjs": leaves_a_mark
            + f"require({json.dumps(node_tools.pinned('eslint').command()[1])});",
        },
    )
    assert lines_of(await review(evals=("eslint",), trust=True)) == {
        ("eslint/no-var", "apps/web/a.js", 1),
        ("eslint/no-debugger", "apps/api/b.js", 2),
    }
    assert (own / "ran").exists()


async def test_a_bad_config_is_errored_and_never_clean(tools, workspace, review):
    write(
        workspace,
        {
            "eslint.config.mjs": 'import gone from "no-such-plugin";\nexport default [gone];',
            ".stylelintrc.json": {"rules": {"no-such-rule": True}},
            ".prettierrc": {"tabWidth": "wide"},
            "a.js": "let a;\n",
            "a.css": "a {\n  color: red;\n}\n",
        },
    )
    report = await review(trust=True)
    assert {row.eval: row.outcome for row in report.coverage} == dict.fromkeys(
        ("eslint", "prettier", "stylelint"), "errored"
    )
    assert "no-such-plugin" in row_of(report, "eslint").reason
    assert "no-such-rule" in row_of(report, "stylelint").reason
    assert "tabWidth" in row_of(report, "prettier").reason
    assert not report.complete


async def test_a_missing_tool_is_skipped_and_a_gap_only_if_it_was_named(workspace, review_html):
    write(workspace, {"a.js": "debugger;"})
    evals = {"evals": ("overflow", "code-quality")}
    report = await review_html("<p>Hi", **evals)
    row = row_of(report, "eslint")
    assert (row.outcome, report.complete) == ("skipped", True)
    assert "doctor --install" in row.reason
    assert not (await review_html("<p>Hi", evals=("overflow", "eslint"))).complete


async def test_a_review_of_files_in_which_nothing_ran_does_not_pass(workspace, review):
    write(workspace, {"a.js": "debugger;"})
    assert not (await review()).complete


@pytest.mark.slow
async def test_a_place_outlasts_moved_lines_and_only_a_real_check_resolves_it(
    tools, workspace, start
):
    async def review(source):
        write(workspace, {"src/a.js": source})
        wizard = start(evals=("eslint",))
        return wizard, await wizard.run(lambda _: None)

    await review("debugger;\n")
    first, moved = await review("// A new line.\n\n  debugger;\n")
    assert [(f.history, f.places[0].line) for f in moved.findings] == [("persistent", 3)]
    _, unparsed = await review("debugger;\nlet = (\n")
    assert [f.rule for f in unparsed.findings] == ["eslint/syntax-error"]
    assert not unparsed.resolved
    assert [each.outcome for each in (await first.verify()).results] == ["unverifiable"]
    write(
        workspace, {"eslint.config.mjs": 'export default [{ ignores: ["src/a.js"] }];', "c.js": ""}
    )
    assert not (await start(evals=("eslint",), trust=True).run(lambda _: None)).resolved
    (workspace / "eslint.config.mjs").unlink()
    _, mended = await review("// Nothing.\n")
    assert "eslint/no-debugger" in {f.rule for f in mended.resolved}
    assert [each.outcome for each in (await first.verify()).results] == ["fixed"]
    shutil.move(workspace / "src/a.js", workspace / "b.js")
    assert [each.outcome for each in (await first.verify()).results] == ["gone"]


async def test_our_defaults_load_no_code_from_the_project(tools, workspace, review):
    mark = f'require("fs").writeFileSync({json.dumps(str(workspace / "ran"))}, "");'
    formatter = {"name": "eslint-formatter-json-with-metadata", "exports": "./format.cjs"}
    hooks = {"package.json": formatter, "format.cjs": mark, ".config/config.js": mark}
    write(workspace, FAULTY | hooks)
    assert {row.outcome for row in (await review()).coverage} == {"ran"}
    assert not (workspace / "ran").exists()


async def test_a_muted_rule_does_not_crowd_another_out(tools, workspace, review):
    config = 'export default [{ rules: { "no-var": 2, "no-debugger": 2 } }];'
    files = {"eslint.config.mjs": config, "a.js": "var a;\n" * 3000, "z.js": "debugger;"}
    write(workspace, files | {".evals/config.json": {"rules": {"eslint/no-var": False}}})
    report = await review(evals=("eslint",), trust=True)
    assert lines_of(report) == {("eslint/no-debugger", "z.js", 1)}
