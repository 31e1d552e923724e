import json

import pytest

from agentic_evals.sources.source_maps import Original, original
from tests.support.project import write
from tests.support.server import page

LINK = '<link rel="stylesheet" href="site.css">'


def sources(report, rule):
    places = (place for each in report.findings if each.rule == rule for place in each.places)
    return {(p.source.where, p.source.is_guess) if p.source else None for p in places}


async def test_the_declaration_that_wins_is_named(workspace, review):
    styles = """:root { --faint: #aaa; }
@layer base { #a.a.a { color: #111; } }
.a { color: #bbb; }
.b { color: #999 !important; }
#b { color: #000; }
.c { color: var(--faint); }
.d { color: #a0a0a0; }
.e { background: #eee; color: #fff; }
@media (max-width: 1px) { .a { color: #000; } }
"""
    body = """
<p class="a" id="a">By layer</p><p class="b" id="b">By importance</p><p class="c">A token</p>
<div class="d"><p>Inherited</p></div>
<p style="font-weight: 400;
color: #9a9a9a">In its attribute</p>
<p class="f">In the page</p><style>
.f { color: #abcdef }</style>"""
    write(workspace, {"site.css": styles, "index.html": page(body, LINK)})
    lines = ("site.css:3", "site.css:4", "site.css:1", "site.css:7", "index.html:5", "index.html:7")
    assert sources(await review("."), "color-contrast") == {(each, False) for each in lines}


async def test_twins_and_scripted_elements_are_told_apart(workspace, review):
    body = """
<template><button></button></template>
<button></button>
<span id="x"></span>
<button></button>
<script src="app.js"></script>"""
    script = '\n\nx.innerHTML = `<img src="data:," data-testid="hero-picture">`;'
    write(workspace, {"index.html": page(body), "app.js": script})
    report = await review("index.html")
    assert sources(report, "button-name") == {("index.html:3", False), ("index.html:5", False)}
    assert sources(report, "image-alt") == {("app.js:3", True)}


async def test_a_source_map_leads_to_the_variable_in_sass(workspace, review):
    mapping = {"version": 3, "sources": ["../scss/site.scss"], "mappings": "AAEA,GACE"}
    files = {
        "scss/site.scss": "$muted: #aaa !default;\n\n.a {\n  color: $muted;\n}\n",
        "dist/site.css": ".a{color:#aaa}\n/*# sourceMappingURL=site.css.map */",
        "dist/site.css.map": mapping,
        "dist/index.html": page('<p class="a">Faint</p>', LINK),
    }
    write(workspace, files)
    assert sources(await review("dist"), "color-contrast") == {("scss/site.scss:1", False)}


async def test_a_dev_server_that_names_its_file_leads_to_the_variable(workspace, site, review):
    write(workspace, {"src/a.scss": "\n$soft: #aaa;\nmain { .a { color: $soft } }"})
    styles = f'<style data-vite-dev-id="{workspace}/src/a.scss">main .a {{ color: #aaa }}</style>'
    site.routes["/"] = page('<p class="a">Faint</p>', styles)
    assert sources(await review(site.url), "color-contrast") == {("src/a.scss:2", True)}


async def test_a_site_that_is_not_the_projects_has_no_source(workspace, tmp_path, review):
    markup = page('<button id="only-one"></button>')
    write(workspace, {"index.html": markup})
    write(tmp_path, {"other/index.html": markup})
    assert sources(await review(str(tmp_path / "other")), "button-name") == {None}


def test_a_source_map_is_read_with_steps_in_both_directions():
    text = json.dumps({"sources": ["a", "b"], "sourceRoot": "r/", "mappings": "AAgBC;;ECDD,C"})
    assert original(text, 0, 5) == Original("r/a", 16, 1)
    assert original(text, 2, 9) == Original("r/b", 15, 0)
    assert original(text, 2, 1) is original(text, 1, 0) is original(text, 7, 0) is None


@pytest.mark.parametrize("text", ["", "[]", "<html>", '{"sources": [], "mappings": "AAAA"}'])
def test_a_broken_source_map_gives_nothing(text):
    assert original(text, 0, 0) is None
