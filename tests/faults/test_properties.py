"""Seeded properties of ids, of merging, and of the parsers that we wrote."""

import json
import random
import string
from contextlib import suppress

import pytest

from agentic_evals.findings.identity import place_ids
from agentic_evals.findings.ranking import deliberate
from agentic_evals.fixes.drafting import splice_of
from agentic_evals.github import marker
from agentic_evals.model.answers import Scale
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import BadInput
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.patches import spliced
from agentic_evals.project import jsonc, sitemaps, user_files
from agentic_evals.project.rubric_files import read_rubric
from agentic_evals.project.shipped import shipped
from agentic_evals.sources.source_maps import original
from agentic_evals.texts.answer_files.answers import read_answers, section
from agentic_evals.texts.answer_files.key import read_key
from agentic_evals.texts.answer_files.questions import read_questions
from agentic_evals.texts.answer_judge import marks_in
from tests.compat.stored import FOLDER
from tests.support.answers import ANSWERS, KEY, QUESTIONS
from tests.support.data import places, sighting

RULE = Rule(id="rule", title="A rule", why="It hurts.", severity="minor")
PIECES = [
    *"#*`-:\\\"'/{}[]<>,.\n\r\t \0é植9",
    "```",
    "## ",
    "**",
    "<!--",
    "-->",
    "//",
    "/*",
    "\n\n",
    "9" * 5000,
]
SITEMAP = "<urlset><url><loc>http://localhost/a?b=1&amp;c</loc></url></urlset>"


@pytest.fixture(params=range(3))
def draw(request):
    return random.Random(request.param)


def token(draw):
    return "".join(draw.choices(string.hexdigits[:16], k=8))


def mangled(text, draw):
    for _ in range(draw.randint(1, 6)):
        at, other = draw.randrange(len(text) + 1), draw.randrange(len(text) + 1)
        new = draw.choice([draw.choice(PIECES), "", text[other : other + 40]])
        text = text[:at] + new + text[at + draw.choice([0, 0, 1, 30]) :]
    return text


def test_ids_differ_and_survive_ports_generated_names_siblings_and_order(draw):
    def ids():
        origin, main = f"http://localhost:{draw.randint(1024, 65000)}", Element("main")
        found = {}
        for word in draw.sample(["Home", "Shop", "Basket", "Help", "Contact"], 5):
            main.children += [Element("div", parent=main) for _ in range(draw.randint(0, 3))]
            attributes = {
                "id": token(draw),
                "class": f"css-{token(draw)}",
                "href": f"{origin}/{word}",
            }
            main.children.append(link := Element("a", attributes, word, word, parent=main))
            found[word] = Observation(rule=RULE, detail=token(draw), fix="", element=link)
        return dict(zip(found, place_ids(list(found.values()), "/", origin), strict=True))

    first = ids()
    assert len(set(first.values())) == 5
    assert all(ids() == first for _ in range(30))


def test_merging_keeps_every_place_once_whatever_the_order(draw):
    sightings = [
        sighting(
            draw.choice("abc"),
            str(number),
            route=draw.choice(["/", "/x"]),
            cause=draw.choice(["", "grey", "blue"]),
            verdict=draw.choice(["violation", "advice", "unsure"]),
        )
        for number in range(80)
    ]

    def shape(findings):
        return [(f.id, f.priority, sorted(place.id for place in f.places)) for f in findings]

    findings = deliberate(sightings)
    assert sorted(p.id for p in places(findings)) == sorted(s.place.id for s in sightings)
    assert len({each.id for each in findings}) == len(findings)
    for _ in range(10):
        assert shape(deliberate(draw.sample(sightings, len(sightings)))) == shape(findings)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        pytest.param(QUESTIONS, read_questions, id="questions"),
        pytest.param(ANSWERS, read_answers, id="answers"),
        pytest.param(KEY, read_key, id="key"),
        pytest.param(
            (shipped("rubrics") / "code-review.md").read_text("utf-8"), read_rubric, id="rubric"
        ),
        pytest.param(
            '{"a": [1, "//"], /* b */ "c": {},}',
            lambda p: jsonc.parse(user_files.read_text(p), p),
            id="json",
        ),
        pytest.param(SITEMAP, lambda path: sitemaps.parse(path.read_bytes(), "it"), id="sitemap"),
        pytest.param(
            "Q1: 8/10 - a\nQ2: 3.5", lambda p: marks_in(p.read_text("utf-8"), Scale()), id="scores"
        ),
        pytest.param(
            (FOLDER / "issue.md").read_text("utf-8")[-700:],
            lambda p: marker.parse(p.read_text("utf-8")),
            id="marker",
        ),
        pytest.param(
            '{"sources": ["a"], "mappings": "AAgBC;EAAD"}',
            lambda p: original(p.read_text("utf-8"), 1, 3),
            id="map",
        ),
    ],
)
def test_a_mangled_file_is_read_or_refused_and_never_crashes(tmp_path, draw, text, read):
    path, understood = tmp_path / "file.md", 0
    for _ in range(300):
        path.write_bytes(mangled(text, draw).encode())
        with suppress(BadInput):
            read(path)
            understood += 1
    assert understood


def test_comments_and_trailing_commas_never_change_a_value(tmp_path, draw):
    for _ in range(200):
        value = {mangled("key", draw): [mangled("text", draw) for _ in range(2)]}
        lines = json.dumps(value, indent=1).replace('"\n', '",\n').split("\n")
        text = "\n".join(line + draw.choice(["", ' // "a', " /* ], */"]) for line in lines)
        assert jsonc.parse(text, tmp_path) == value


def test_no_answer_that_is_saved_shifts_another(tmp_path, draw):
    for _ in range(100):
        answers = [f"Mine {n} {mangled(ANSWERS, draw)}" for n in range(1, 4)]
        text = "\n".join(section(n, "Why?", each, "a test") for n, each in enumerate(answers, 1))
        (path := tmp_path / "a.md").write_bytes(text.encode())
        read = [(each.number, each.text("answer")[:6]) for each in read_answers(path)]
        assert read == [(n, f"Mine {n}") for n in range(1, 4)]


def test_a_splice_gives_exactly_the_new_text(draw):
    for _ in range(300):
        new = mangled(QUESTIONS, draw)
        assert spliced(f"<{QUESTIONS}>", [splice_of("a", 1, QUESTIONS, new)]) == f"<{new}>"
