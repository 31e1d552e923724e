import pytest

from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.findings.grouping import cause_id
from agentic_evals.findings.ranking import deliberate, why_priority
from agentic_evals.model.findings import Dismissal
from tests.support.data import places, sighting


def test_findings_are_ordered_by_priority_then_reach_with_the_unsure_last():
    findings = deliberate(
        [
            sighting("unsure", verdict="unsure"),
            sighting("minor", severity="minor"),
            sighting("advice", verdict="advice"),
            sighting("hard", effort="large"),
            *(sighting("many-places", name) for name in "abc"),
            *(sighting("many-pages", route=route) for route in ("/a", "/b")),
        ]
    )
    assert [(finding.rule, finding.priority) for finding in findings] == [
        ("many-pages", "P0"),
        ("many-places", "P0"),
        ("hard", "P1"),
        ("advice", "P2"),
        ("minor", "P3"),
        ("unsure", "P2"),
    ]
    assert "advice is never above P2" in why_priority(findings[3])


def test_causes_and_verdicts_are_never_mixed():
    seen = [sighting(name="a"), sighting(name="b", cause="x"), sighting(name="c", verdict="unsure")]
    assert len(deliberate(seen)) == 3


def test_a_finding_is_dismissed_by_a_prefix_of_its_id():
    entry = Dismissal(finding=cause_id(sighting())[:8], reason="r")
    standing, [dismissed] = apply_dismissals([sighting(), sighting("label")], [entry])
    assert [finding.rule for finding in standing] == ["label"]
    assert (dismissed.id, dismissed.dismissal) == (cause_id(sighting()), entry)


def test_a_dismissal_that_lists_places_lets_a_new_place_through():
    old, new = sighting(name="old"), sighting(name="new")
    entry = Dismissal(finding=cause_id(old), places=(old.place.id,), reason="r")
    standing, dismissed = apply_dismissals([old, new], [entry])
    assert (places(standing), places(dismissed)) == ([new.place], [old.place])
    assert standing[0].id != dismissed[0].id


@pytest.mark.parametrize(
    ("pattern", "is_muted"),
    [
        ("/docs/*", True),
        ("docs/a", True),
        ("*/a", True),
        ("http://localhost:9999/docs/*", True),
        ("/doc", False),
        ("https://shop.example/docs/*", False),
    ],
)
def test_a_url_pattern_matches_routes_whatever_the_port(pattern, is_muted):
    entry = Dismissal(rule="image-alt", url=pattern, reason="r")
    assert bool(apply_dismissals([sighting(route="/docs/a?page=2")], [entry])[1]) == is_muted
