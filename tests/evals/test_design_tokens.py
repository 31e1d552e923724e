from tests.support.component_apps import SITES
from tests.support.project import lines_of, write


async def test_values_that_stray_from_the_theme_are_advice_with_the_nearest_token(
    workspace, review
):
    (workspace / "node_modules").symlink_to(SITES / "node_modules")
    files = {
        "src/app.css": '@import "tailwindcss"; :root { --ink: #223344; --line: #dddddd }',
        "package.json": {"dependencies": {"vue": "3"}},
        "src/A.vue": """<template>
<p class="text-[13px] md:p-[17px] w-[720px] p-[1px]" :class="{ 'bg-[#3b82f5]': on }">text-[11px]</p>
</template>
<style>
p { color: #223345; background: #dddddd; margin: 13px }
.dark p { color: #223345 }
</style>""",
    }
    write(workspace, files)
    report = await review(evals=("design-tokens",))
    assert {finding.verdict for finding in report.findings} == {"advice"}
    assert {place.fix for finding in report.findings for place in finding.places} == {
        "Change `text-[13px]` to `text-xs`.",
        "Change `md:p-[17px]` to `md:p-4`.",
        "Change `bg-[#3b82f5]` to `bg-blue-500`.",
        "Change `color: #223345` to `color: var(--ink)`.",
    }
    assert {(rule, line) for rule, _, line in lines_of(report)} == {
        ("off-token-size", 2),
        ("off-token-spacing", 2),
        ("off-token-colour", 2),
        ("off-token-colour", 5),
    }


async def test_no_token_is_advised_that_costs_contrast(workspace, review):
    (workspace / "node_modules").symlink_to(SITES / "node_modules")
    palette = (
        "--color-*: initial; --color-pale: #90a1b9; --color-mid: #6b6b6b; --color-ink: #223344"
    )
    files = {
        "src/app.css": f'@import "tailwindcss"; @theme {{ {palette} }}',
        "package.json": {"dependencies": {"vue": "3"}},
        "src/A.vue": """<template>
<p class="text-[#8a94a6]">It fails on white, and would be fainter.</p>
<div class="bg-[#e0e0e0]"><p class="text-[#626262]">It passes here, and would fail.</p></div>
<p class="text-[#223340]">It would still pass.</p>
</template>
<style>
p { color: #626262; background: #e0e0e0 }
</style>""",
    }
    write(workspace, files)
    report = await review(evals=("design-tokens",))
    assert [place.fix for finding in report.findings for place in finding.places] == [
        "Change `text-[#223340]` to `text-ink`."
    ]
