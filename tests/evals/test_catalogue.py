import ast
import re
from pathlib import Path

import pytest

import agentic_evals
from agentic_evals.browser.probe import Stage
from agentic_evals.evals.catalogue import built_in

ENGINE = Path(agentic_evals.__file__).parent
CODED = [chosen for chosen in built_in().values() if chosen.needs and not chosen.rubric]


def expected_in(source):
    """The first word of each string that a test compares equal, or lists as a case's result."""
    parts = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Assert):
            comparisons = (part for part in ast.walk(node.test) if isinstance(part, ast.Compare))
            parts += (part for part in comparisons if isinstance(part.ops[0], ast.Eq))
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "parametrize":
            parts += (
                case.elts[-1] for case in ast.walk(node.args[1]) if isinstance(case, ast.Tuple)
            )
    texts = (text for part in parts for text in ast.walk(part) if isinstance(text, ast.Constant))
    return {str(text.value).partition(" ")[0] for text in texts}


def test_every_rule_is_expected_by_some_test():
    files = Path(__file__).parent.glob("test_*.py")
    expected = set().union(*(expected_in(path.read_text("utf-8")) for path in files))
    rules = {rule.id for chosen in built_in().values() for rule in chosen.rules}
    assert sorted(rules - expected) == []


@pytest.mark.parametrize(
    "source",
    [
        "# some-rule",
        "review(skip='some-rule')",
        "assert 'some-rule' not in found",
        "assert found == ['some-rule-stricter #a']",
    ],
)
def test_a_mere_mention_of_a_rule_does_not_count(source):
    assert "some-rule" not in expected_in(source)


def test_each_eval_is_in_a_file_of_its_name_in_its_agents_folder():
    for chosen in (chosen for chosen in CODED if chosen.timing != "alone"):
        agent, name = chosen.agent.replace("-", "_"), chosen.id.replace("-", "_")
        assert chosen.check.__module__ == f"agentic_evals.evals.{agent}.{name}"


def test_a_probe_that_serves_one_eval_shares_its_name_and_so_does_its_script():
    users = {}
    for chosen in CODED:
        for probe in (probe for probe in chosen.needs if probe.stage != Stage.EXPLORING):
            users.setdefault(probe.gather.__module__.rpartition(".")[2], set()).add(chosen.id)
    # Every view takes these two, whichever evals run.
    own = {probe: ids for probe, ids in users.items() if probe not in ("load_log", "screenshot")}
    for probe, (eval_id, *others) in own.items():
        assert others or eval_id == probe.replace("_", "-")
        source = (ENGINE / "browser/probes" / f"{probe}.py").read_text("utf-8")
        script = ENGINE / "browser/js" / f"{probe.replace('_', '-')}.js"
        if script.exists() and (installed := re.findall(r"js/([\w-]+\.js)", source)):
            assert script.name in installed
