import json

import pytest

from agentic_evals.evals.catalogue import built_in
from agentic_evals.model.errors import BadInput
from agentic_evals.project.library import Library

RUBRIC = """# Brand

We sound like gardeners.

## Criteria

### Tone of voice

Weight: 3

Warm, and never twee.

### Colour

Weight: 1

Green leads.

## High score

It is ours.

## Low score

It is anyone's.

## Do not report

- The logo.

## Knowledge

- principles/gestalt

## Examples

### Score 9

```
# Dig in
```

Note: short and warm.
"""


@pytest.fixture
def library(workspace):
    def library(**files):
        for name, text in files.items():
            path = workspace / ".evals" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Library(workspace)

    return library


def brand(library, text):
    found = library(**{"rubrics/brand.md": text})
    return found.rubrics["brand"].rubric, [each.name for each in found.knowledge_for("brand")]


def test_every_judge_has_a_whole_rubric(library):
    ours = library()
    of_pages = {each.rubric for each in built_in().values()} - {None}
    assert set(ours.rubrics) == of_pages | set(ours.for_texts)
    for name, entry in ours.rubrics.items():
        assert len(entry.rubric.criteria) >= 4
        assert entry.rubric.anchors
        assert entry.rubric.ignore
        assert bool(ours.knowledge_for(name)) == (name in of_pages)


def test_a_rubric_is_read_whole(library):
    rubric, knowledge = brand(library, RUBRIC)
    assert rubric.model_dump(mode="json", exclude={"knowledge"}) == {
        "name": "Brand",
        "brief": "We sound like gardeners.",
        "criteria": [
            {
                "id": "tone-of-voice",
                "name": "Tone of voice",
                "weight": 3,
                "guide": "Warm, and never twee.",
            },
            {"id": "colour", "name": "Colour", "weight": 1, "guide": "Green leads."},
        ],
        "anchors": {"high": "It is ours.", "low": "It is anyone's."},
        "examples": [{"score": 9, "artifact": "# Dig in", "note": "short and warm"}],
        "ignore": "- The logo.",
    }
    assert knowledge == ["principles/gestalt"]
    assert (
        library(**{"rubrics/twin.json": rubric.model_dump_json()}).rubrics["twin"].rubric == rubric
    )


@pytest.mark.parametrize(
    "text",
    [
        RUBRIC.replace("\n", "\r\n").encode("utf-8-sig"),
        RUBRIC.encode("utf-16"),
        RUBRIC.replace("\n\n", "\n"),
        RUBRIC.replace("Weight:", "- **weight:**"),
        RUBRIC.replace("Weight: 3", "**Weight**: 3,0"),
        RUBRIC.replace("voice\n\nWeight: 3", "voice (weight 3)"),
        RUBRIC.replace("## Criteria", "## **CRITERIA**:").replace("### Colour", "### 2. Colour"),
        RUBRIC.replace("# Brand", "---\nowner: us\n---\nBrand\n====="),
        RUBRIC.replace("### Colour", "<!--\n### Old\nWeight: 9\n-->\n### Colour"),
        RUBRIC.replace("- principles/gestalt", "* [Gestalt](../knowledge/principles/Gestalt.md)"),
        RUBRIC.replace("- principles/gestalt", "`gestalt`"),
    ],
)
def test_a_rubric_as_people_save_it_reads_the_same(library, text):
    (clean, named), (variant, knowledge) = brand(library, RUBRIC), brand(library, text)
    assert variant.model_dump(exclude={"knowledge"}) == clean.model_dump(exclude={"knowledge"})
    assert knowledge == named


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Weight: 3", "Weight: high", r'brand.md:7 has the weight "high"'),
        ("Weight: 3", "Weight: 0", "above 0"),
        ("Weight: 3", "Wieght: 3", r"brand.md:7 is not weighted as the other"),
        ("Weight: 3", "Weight: 75%", "is not weighted as the other"),
        ("### Colour", "## Colour", r"brand.md:13.* is not under Criteria"),
        ("### Colour", "### Tone of voice", "twice"),
        ("Green leads.", "", r"brand.md:13 lacks"),
        ("## Criteria", "## Critera", "Did you mean Criteria"),
        ("## Low score", "## Notes", "Add ## Low score"),
        ("principles/gestalt", "principles/gestald", "Did you mean principles/gestalt"),
        ("Score 9", "Score 95", "from 1 to 10"),
        ("Green leads.", "<<<<<<< HEAD", r"brand.md:17 has a merge conflict"),
        (RUBRIC, "", "has no criteria"),
    ],
)
def test_a_mistake_in_a_rubric_is_named_with_its_place(library, old, new, message):
    with pytest.raises(BadInput, match=message):
        brand(library, RUBRIC.replace(old, new))


def test_a_mistake_in_json_names_its_key(library):
    spec = {"name": "A", "criteria": [{"id": "a", "name": "A", "weight": -1, "guide": "A."}]}
    with pytest.raises(BadInput, match=r'a\.json:1:53 has a wrong "weight"'):
        library(**{"rubrics/a.json": json.dumps(spec)}).check()


def test_a_projects_files_replace_and_add(library):
    ours = library(
        **{
            "rubrics/Content-Copy.md": RUBRIC,
            "knowledge/principles/gestalt.md": "Our gestalt.",
            "knowledge/standards/brand.md": "Green.",
            "knowledge/voice.txt": "**Applies to:** content-copy and ux-heuristics\n\nWarm.",
            "knowledge/README.md": "Not for judges.",
        }
    )
    assert ours.rubrics["content-copy"].source == "project"
    assert [each.text[-6:] for each in ours.knowledge_for("content-copy")] == [
        "stalt.",
        "Green.",
        "\nWarm.",
    ]
    own = [each.name for each in ours.knowledge_for("accessibility") if each.source == "project"]
    assert own == ["standards/brand"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("knowledge/brand.pdf", "%PDF", "Save it as .md"),
        ("knowledge/brand.md", "Applies to: visual-desing", "Did you mean visual-design"),
        ("knowledge/brand.md", "", "is empty"),
        ("knowledge/deliberation-protocol.md", "Be kind.", "wrong folder"),
    ],
)
def test_knowledge_that_would_not_reach_a_judge_is_refused(library, name, text, message):
    with pytest.raises(BadInput, match=message):
        library(**{name: text}).check()
