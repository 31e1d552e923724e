import pytest

from agentic_evals.model.colour import written_like
from agentic_evals.model.tailwind import Utility, classes_in
from agentic_evals.project.texts import Texts
from agentic_evals.project.theme import theme_of
from agentic_evals.sources.palette import Need, passing_classes
from tests.support.component_apps import SITES
from tests.support.project import write

ON_WHITE, ON_BLACK = Need(False, "#ffffff", 4.5), Need(True, "#0a0a0a", 4.5)
TAILWIND = '@import "tailwindcss";\n'
MUTED = (
    ":root { --soft: #737373 } .dark { --soft: #a1a1a1 } @theme { --color-soft-text: var(--soft) }"
)


def theme_with(workspace, css):
    (workspace / "node_modules").symlink_to(SITES / "node_modules")
    write(workspace, {"src/app.css": TAILWIND + css})
    return theme_of(Texts(workspace))


@pytest.mark.parametrize(
    ("css", "name", "needs", "expected"),
    [
        ("", "hover:text-gray-400!", [ON_WHITE], "hover:text-gray-500!"),
        ("", "text-gray-400", [ON_WHITE, ON_BLACK], "text-gray-500 dark:text-gray-400"),
        ("", "text-gray-700", [ON_WHITE, ON_BLACK], "text-gray-700 dark:text-gray-400"),
        ("", "text-[#8a94a6]", [ON_WHITE], "text-slate-500"),
        (MUTED, "text-gray-400", [ON_WHITE, ON_BLACK], "text-soft-text"),
        # With no variant of its own, dark: would follow the system and not the class.
        (MUTED, "text-red-400", [ON_WHITE, ON_BLACK], None),
        (
            "@theme { --color-*: initial; --color-sea-1: #9cf; --color-sea-2: #036 }",
            "text-sea-1",
            [ON_WHITE],
            "text-sea-2",
        ),
    ],
)
def test_the_nearest_step_that_passes_in_every_theme_is_chosen(
    workspace, css, name, needs, expected
):
    theme = theme_with(workspace, css)
    assert passing_classes(Utility.read(name), "#999999", needs, theme) == expected


def test_tailwind_3s_config_is_read_and_not_run(workspace):
    config = """process.exit(1); export default { darkMode: ["class"], theme: { extend: {
      colors: { primary: { DEFAULT: "hsl(var(--primary) / <alpha-value>)", 700: '#123456' },
      odd: pick() } } } }"""
    css = """@tailwind base;
      @layer base { :root { --primary: 0 100% 50%; } .dark { --primary: 0 0% 0% } }"""
    write(workspace, {"tailwind.config.js": config, "src/app.css": css})
    theme = theme_of(Texts(workspace))
    assert theme.palette() == {"primary": "#ff0000", "primary-700": "#123456"}
    assert (theme.palette(is_dark=True)["primary"], theme.has_dark_variant) == ("#000000", True)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("#ABC", "#336699"),
        ("grey", "#336699"),
        ("rgb(1, 2, 3)", "rgb(51, 102, 153)"),
        ("hsl(1 2% 3%)", "hsl(210 50% 40%)"),
        ("222.2 47% 11%", "210 50% 40%"),
        ("oklch(0.7 0.1 200)", "oklch(0.499 0.099 250.433)"),
    ],
)
def test_a_colour_keeps_the_projects_notation(model, expected):
    assert written_like("#336699", model) == expected


def test_the_utility_is_the_longest_class_of_its_selector():
    assert classes_in(r".dark .\32xl\:text-\[\#abc\]:hover")[0] == "2xl:text-[#abc]"
