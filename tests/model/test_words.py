import re
from pathlib import Path

import agentic_evals
from agentic_evals.browser import scripts
from agentic_evals.model.words import by_language, in_any_language, phrases
from tests.support.plain import dom, element


def in_page(lang):
    return dom(element("p"), lang=lang).elements[-1]


def test_a_list_is_chosen_by_the_language_of_the_text_and_english_always_counts():
    assert phrases("sign_in", in_page("de-AT")).search("Anmelden")
    assert phrases("sign_in", in_page("de-AT")).search("Sign in")
    assert not phrases("sign_in", in_page("fr")).search("Anmelden")
    assert phrases("sign_in", in_page("tlh")).search("Sign in")


def test_every_list_is_a_pattern_that_has_an_english_version():
    english = by_language("phrases")["en"]
    for lists in by_language("phrases").values():
        assert lists.keys() <= english.keys()
    for name in english:
        assert not re.compile(in_any_language(name)).pattern.count("<<")


def test_every_list_that_the_code_names_exists():
    engine = Path(agentic_evals.__file__).parent

    def named(files, pattern):
        return {
            n for path in engine.glob(files) for n in re.findall(pattern, path.read_text("utf-8"))
        }

    in_python = named("**/*.py", r'phrases\(\s*"(\w+)"')
    in_scripts = named("browser/js/*.js", r"\bphrases\.(\w+)")
    assert in_python
    assert in_python <= by_language("phrases")["en"].keys()
    assert in_scripts == set(scripts._PHRASES_IN_PAGE)
