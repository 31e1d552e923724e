import json
import subprocess

import pytest

from agentic_evals.model.errors import BadInput
from agentic_evals.project.storybook import stories_in
from tests.support.command import run
from tests.support.component_apps import component_app
from tests.support.project import write
from tests.support.routes_app import replace_in
from tests.support.server import free_port

STORYBOOK = "node node_modules/storybook/dist/bin/dispatcher.js"
PLANTED = {
    ("color-contrast", "Pale", "src/Button.jsx"),
    ("button-name", "Icon Only", "src/Button.jsx"),
    ("image-alt", "Open Dialog", "src/Panels.stories.jsx"),
}


def test_an_index_gives_its_stories_and_no_docs_or_tests():
    story = {"title": "Button", "name": "Big", "importPath": "./Button.stories.js"}
    entries = {"a--big": story, "a--docs": story | {"type": "docs"}}
    entries["a--big:clicks"] = story | {"subtype": "test"}
    for name in ("entries", "stories"):
        [(key, found)] = stories_in(json.dumps({"v": 5, name: entries}).encode(), "kit").items()
        assert (key, found.label) == ("a--big", "Button / Big (Button.stories.js)")
    assert stories_in(b'{"entries": []}', "kit") is None
    with pytest.raises(BadInput, match="has no story"):
        stories_in(b'{"v": 5, "entries": {}}', "kit")


def reviewed(*arguments):
    report = json.loads(run("review", "--format", "json", "--block-external", *arguments).stdout)
    places = [place for finding in report["findings"] for place in finding["places"]]
    return report, {(p["rule"], p["story"]["name"], p["story"]["component"]) for p in places}


@pytest.mark.slow
def test_every_story_of_a_built_storybook_is_reviewed_with_no_noise(workspace):
    component_app(workspace, "storybook")
    subprocess.run([*STORYBOOK.split(), "build", "--quiet"], check=True, capture_output=True)
    report, found = reviewed("storybook-static", "--preset", "quick-scan", "--eval", "keyboard")
    assert (report["complete"], len(report["pages"]), found) == (True, 12, PLANTED)


@pytest.mark.slow
def test_a_storybook_is_known_at_its_address_and_a_story_that_throws_is_a_gap(workspace):
    component_app(workspace, "storybook")
    port = free_port()
    server = {"command": f"{STORYBOOK} dev --ci --no-version-updates -h 127.0.0.1 -p {port}"}
    write(workspace, {".evals/config.json": {"server": server | {"url": f"127.0.0.1:{port}"}}})
    replace_in(workspace / "src/Feedback.jsx", "(children ?", "(children.length ?")
    report, found = reviewed("--trust", "--eval", "axe")
    [broken] = [page for page in report["pages"] if not page["reviewed"]]
    assert "feedback--empty" in broken["url"]
    assert "Storybook shows an error instead of the story" in broken["reason"]
    assert (len(report["pages"]), found) == (12, PLANTED)
