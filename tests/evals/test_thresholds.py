"""Each rule's thresholds, from both sides, on plain data."""

from collections import Counter

import pytest

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.loading import LOADING, File, Image, Loading, Paint, Shift, Task
from agentic_evals.browser.probes.media import MEDIA, Media, Player
from agentic_evals.browser.probes.motion import MOTION, Motion, Moving
from agentic_evals.browser.probes.orientation import ORIENTATION, Turning
from agentic_evals.browser.probes.passages import GENERATED, PASSAGES, Passages
from agentic_evals.browser.probes.text_fit import TEXT_FIT, TextFit
from agentic_evals.evals.catalogue import built_in
from agentic_evals.evals.shared.link_contrast import FROM_STYLES
from agentic_evals.evals.shared.messages import vanishing
from agentic_evals.evals.shared.pixel_contrast import FROM_PIXELS
from agentic_evals.model.colour import required_contrast
from agentic_evals.model.observations import Observation, Rule
from tests.support.plain import dom, element, observed, passage

EVALS = built_in()


def in_passages(name, *passages, level="AA"):
    evidence = {PASSAGES: Passages(passages), GENERATED: (), DOM: dom()}
    return observed(EVALS[name], evidence, level)


def on_load(name, paint=None, shift=0, tasks=(), files=(), images=()):
    return observed(
        EVALS[name], {LOADING: Loading(paint, Shift(shift, None), tasks, files, images)}
    )


def unsure(rule):
    rule = Rule(id=rule, title=rule, why="", severity="serious")
    text = element("p", text="Words", style={"color": "#777777", "font-size": "16px"})
    return Observation(rule=rule, element=text, verdict="unsure", detail="", fix="")


@pytest.mark.parametrize(
    ("size", "weight", "ratio"), [(23.9, 400, 4.5), (24, 400, 3), (18.6, 700, 4.5), (18.67, 700, 3)]
)
def test_large_text_needs_less_contrast(size, weight, ratio):
    text = element("p", style={"font-size": f"{size}px", "font-weight": str(weight)})
    assert required_contrast(text) == ratio


@pytest.mark.parametrize(
    ("faint", "verdict", "withdrawn"),
    [(2, "unsure", True), (3, "unsure", False), (24, "unsure", False), (25, "violation", False)],
)
def test_the_share_of_faint_pixels_decides_contrast(faint, verdict, withdrawn):
    pairs = Counter({("#777777", "#888888"): faint, ("#777777", "#000000"): 100 - faint})
    decided = FROM_PIXELS.decide(unsure("color-contrast"), pairs)
    assert (decided.verdict, decided.withdrawn) == (verdict, withdrawn)


@pytest.mark.parametrize(("link", "is_fault"), [("#595959", True), ("#5a5a5a", False)])
def test_a_link_needs_three_to_one_against_its_sentence(link, is_fault):
    decided = FROM_STYLES.decide(unsure("link-in-text-block"), (link, "#000000", True))
    assert (decided.verdict == "violation", decided.withdrawn) == (is_fault, not is_fault)


@pytest.mark.parametrize(("side", "expected"), [(43, ["target-size-enhanced"]), (44, [])])
def test_a_target_needs_44_pixels(side, expected):
    declared = element("meta", name="viewport", content="width=device-width")
    page = dom(declared, element("button", text="Go", size=(100, side), role="button"))
    assert observed(EVALS["touch"], {DOM: page}) == expected


@pytest.mark.parametrize(
    ("other", "expected"), [("#336639", ["near-duplicate-colour advice"]), ("#33663a", [])]
)
def test_colours_within_six_steps_are_near_duplicates(other, expected):
    boxes = (element("div", style={"background-color": colour}) for colour in ("#336633", other))
    assert observed(EVALS["palette"], {DOM: dom(*boxes)}) == expected


@pytest.mark.parametrize(
    ("words", "size", "expected"),
    [(2, 9, ["text-tiny advice"]), (2, 10, []), (8, 11, ["text-tiny advice"]), (8, 12, [])],
)
def test_a_sentence_needs_larger_type_than_a_label(words, size, expected):
    text = passage("word " * words, style={"font-size": f"{size}px"})
    assert in_passages("typography", text) == expected


@pytest.mark.parametrize(
    ("length", "level", "is_long"),
    [(120, "AA", False), (121, "AA", True), (80, "AAA", False), (81, "AAA", True)],
)
def test_the_longest_line_depends_on_the_level(length, level, is_long):
    text = passage(("word " * 60)[: length * 2], lines=2)
    expected = ["type-hard-to-read advice"] if is_long else []
    assert in_passages("typography", text, level=level) == expected


@pytest.mark.parametrize(("sizes", "expected"), [(10, []), (11, ["type-scale advice"])])
def test_a_type_scale_has_ten_sizes_at_most(sizes, expected):
    texts = (passage("Word", style={"font-size": f"{12 + n}px"}) for n in range(sizes))
    assert in_passages("typography", *texts) == expected


@pytest.mark.parametrize(
    ("words", "ending", "expected"),
    [
        (25, "", []),
        (26, "", ["heading-misused"]),
        (15, ".", []),
        (16, ".", ["heading-misused advice"]),
    ],
)
def test_a_long_heading_is_prose(words, ending, expected):
    heading = passage(" ".join(["word"] * words) + ending, "h2", role="heading")
    assert in_passages("headings", heading) == expected


@pytest.mark.parametrize(("items", "expected"), [(2, []), (3, ["list-by-looks"])])
def test_three_typed_bullets_make_a_list(items, expected):
    assert in_passages("lists", passage("\n".join(["• Item"] * items))) == expected


@pytest.mark.parametrize(("words", "expected"), [(900, []), (901, ["wall-of-text advice"])])
def test_a_long_stretch_of_text_needs_a_heading(words, expected):
    assert in_passages("wayfinding", passage("word " * words)) == expected


@pytest.mark.parametrize(("words", "verdict"), [(8, "advice"), (9, "violation")])
def test_a_message_too_long_for_a_glance_must_stay(words, verdict):
    assert vanishing(element("div", text="word " * words), 3, "").verdict == verdict


@pytest.mark.parametrize(
    ("flashes", "area", "expected"), [(3, 30_000, []), (4, 21_824, []), (4, 21_825, ["flashing"])]
)
def test_flashing_needs_both_its_rate_and_its_area(flashes, area, expected):
    colours = ("#000000", *("#ffffff", "#000000") * flashes)
    moving = Moving(element("div"), "blinks", False, area, colours, lasts=False)
    assert (
        observed(EVALS["motion"], {MOTION: Motion((moving,), False, (), None, False)}) == expected
    )


@pytest.mark.parametrize(("seconds", "expected"), [(3, []), (3.1, ["no-autoplay-audio"])])
def test_sound_may_play_unasked_for_three_seconds(seconds, expected):
    media = Media((Player(element("audio"), True, True, seconds, 0),), (), None, False, False)
    assert observed(EVALS["media"], {MEDIA: media, DOM: dom()}) == expected


@pytest.mark.parametrize(
    ("words", "expected"), [(39, "media-no-transcript"), (40, "media-no-transcript unsure")]
)
def test_forty_words_beside_a_recording_may_be_its_transcript(words, expected):
    player = Player(element("audio", controls=""), True, False, 60, words)
    media = Media((player,), (), None, False, False)
    assert observed(EVALS["media"], {MEDIA: media, DOM: dom()}) == [expected]


@pytest.mark.parametrize(
    ("degrees", "is_locked"), [(84, False), (85, True), (275, True), (180, False)]
)
def test_only_a_right_angle_locks_the_orientation(degrees, is_locked):
    found = observed(EVALS["orientation"], {ORIENTATION: Turning({element("body"): degrees}, None)})
    assert found == (["orientation-locked"] if is_locked else [])


@pytest.mark.parametrize(("height", "expected"), [(204, []), (205, ["bars-fill-window advice"])])
def test_bars_may_take_two_fifths_of_a_zoomed_window(height, expected):
    fit = TextFit((), {}, (), {element("header"): height})
    assert observed(EVALS["text-fit"], {TEXT_FIT: fit}) == expected


@pytest.mark.parametrize(("zoomed", "expected"), [(7.9, ["text-ignores-zoom"]), (8, [])])
def test_text_must_be_able_to_double(zoomed, expected):
    fit = TextFit((), {element("p"): (20, zoomed)}, (), {})
    assert observed(EVALS["text-fit"], {TEXT_FIT: fit}) == expected


def test_vitals_are_reported_only_beyond_their_limits():
    def measured(paint, shift, task):
        return on_load("vitals", Paint(paint, None), shift, (Task("/a.js", "", task),))

    assert measured(2.5, 0.1, 0.5) == []
    assert measured(2.6, 0.11, 0.6) == [
        "largest-paint-late advice",
        "layout-shift advice",
        "long-task advice",
    ]


@pytest.mark.parametrize(
    ("width", "size", "is_oversized"),
    [(300, 1_000_000, False), (300, 1_000_001, True), (301, 50_000, False), (301, 50_001, True)],
)
def test_an_image_is_oversized_by_its_width_and_its_bytes(width, size, is_oversized):
    image = Image(element("img", size=(100, 100)), "/a.png", width, size, has_room_kept=True)
    expected = ["image-oversized advice"] if is_oversized else []
    assert on_load("page-weight", images=(image,)) == expected


@pytest.mark.parametrize(("kind", "limit"), [("script", 20_000), ("link", 200_000)])
def test_only_a_large_file_holds_up_the_first_paint(kind, limit):
    assert on_load("page-weight", files=(File("/a", limit, True, kind),)) == []
    larger = File("/a", limit + 1, True, kind)
    assert on_load("page-weight", files=(larger,)) == ["render-blocking advice"]


def test_a_vague_link_is_excused_by_its_sentence_only_below_level_aaa():
    def around(text):
        link = element("a", text="Read more", role="link", href="/a")
        return {DOM: dom(element("p", link, text=text))}

    assert observed(EVALS["link-text"], around("")) == ["link-purpose-alone", "link-purpose"]
    assert observed(EVALS["link-text"], around("Ferns like shade.")) == ["link-purpose-alone"]
