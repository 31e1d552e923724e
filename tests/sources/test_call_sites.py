"""From call sites, as the frameworks give them, to the tag to edit."""

import pytest

from agentic_evals.model.call_sites import CallSite, chain_from
from agentic_evals.model.traces import PageFiles, Trace
from agentic_evals.project.texts import Texts
from agentic_evals.sources.components import Components
from agentic_evals.sources.edit_points import for_attribute, for_class
from tests.support.project import write


def chain_of(workspace, files, *sites, others=()):
    write(workspace, files)
    return Components(Texts(workspace), PageFiles(call_sites={*sites, *others})).chain(sites)


def where(spot):
    return spot.source().where, spot.is_guess


def element(tag, **attributes):
    return Trace(tag, attributes, "", 0, 1, True)


def test_the_shift_of_react_18s_lines_is_told_from_all_of_a_files_tags(workspace):
    source = "const A = () => (\n<ul>\n" + "  <li />\n" * 30 + "</ul>);"

    def site(name, line, column):
        return CallSite(name, f"{workspace}/src/A.jsx", line + 19, column, may_be_shifted=True)

    chain = chain_of(workspace, {"src/A.jsx": source}, site("li", 4, 2), others=[site("ul", 1, 0)])
    assert list(map(where, chain)) == [("src/A.jsx:5", False)]


@pytest.mark.parametrize(
    "first",
    [CallSite("b", "src/A.jsx", 0, 16), CallSite("b", None), CallSite("i", "src/A.jsx", 9, 0)],
)
def test_a_site_that_is_lost_or_does_not_fit_its_file_gives_no_source(workspace, first):
    files = {"src/A.jsx": "const A = () => <i />;\nconst B = () => <A />;"}
    assert chain_of(workspace, files, first, CallSite("", "src/A.jsx", 1, 16)) == []


def test_a_librarys_file_is_not_taken_for_its_namesake(workspace):
    files = {"src/Link.jsx": "const Link = () => <a />;", "src/A.jsx": "const A = () => <Lib />;"}
    sites = [CallSite("a", path, 0, 19) for path in ("node_modules/x/src/Link.jsx", "Link.jsx")]
    chain = chain_of(workspace, files, *sites, CallSite("", "src/A.jsx", 0, 16))
    assert list(map(where, chain)) == [("src/A.jsx:1", False)]


@pytest.mark.parametrize(
    ("component", "expected"),
    [
        ("(props) => <button {...props} />", (2, "aria-label")),
        ("({ label }) => <button aria-label={label}><Icon /></button>", (2, "label")),
        ("(props) => <button aria-label={props.hint} />", (2, "hint")),
        ("(props) => <button {...props}><Cross /></button>", (1, "aria-label")),
        ("({ children }) => <button>{children}</button>", (1, "aria-label")),
    ],
)
def test_a_name_is_missing_where_it_can_be_given(workspace, component, expected):
    source = f"const B = {component};\nconst A = () => <B />;"
    sites = (
        CallSite("button", "src/A.jsx", 0, source.index("<button")),
        CallSite("", "src/A.jsx", 1, 16),
    )
    chain = chain_of(workspace, {"src/A.jsx": source}, *sites)
    spot, name = for_attribute(chain, element("button"), "aria-label")
    assert (spot.source().line, name) == expected


def test_a_class_is_found_in_the_variant_that_the_element_has(workspace):
    files = {
        "src/styles.ts": 'export const v = cva("p-2", {\na: "text-gray-400 italic",\n'
        'b: "text-gray-400 underline" })',
        "src/A.tsx": 'import { v } from "./styles";\nconst A = () => <p className={cn(v())} />;',
    }
    chain = chain_of(workspace, files, CallSite("p", "src/A.tsx", 1, 16))
    classes = ["p-2", "text-gray-400", "underline"]
    spot = for_class(chain, "text-gray-400", classes, Texts(workspace))
    assert where(spot) == ("src/styles.ts:3", False)


VUE = """<template>
  <p>{{ a < b }} é</p>
  <div class="bar">
    <Input v-model="a" />
    <button class="icon" @click="a"><svg /></button>
    <button class="icon" @click="b"><svg /></button>
    <button class="icon" :title="t" @click="c"><svg /></button>
  </div>
  <div class="foot"><button class="icon" @click="d"><svg /></button></div>
</template>"""


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"around": (("div", "foot"),)}, ("src/A.vue:9", False)),
        ({"rank": 1, "twins": 3}, ("src/A.vue:6", False)),
        ({"props": (("class", "icon"), ("title", "x"), ("onClick", None))}, ("src/A.vue:7", False)),
        ({}, ("src/A.vue:5", True)),
    ],
)
def test_vues_twins_are_told_apart_or_else_called_a_guess(workspace, more, expected):
    usual = {"props": (("class", "icon"), ("onClick", None)), "around": (("div", "bar"),)}
    site = CallSite("button", f"{workspace}/src/A.vue", **usual | more)
    assert list(map(where, chain_of(workspace, {"src/A.vue": VUE}, site))) == [expected]


def test_nonsense_from_a_page_is_no_chain():
    assert chain_from([{"name": 1}]) == chain_from("x") == ()
