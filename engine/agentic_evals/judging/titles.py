"""Which measurements show the fault that a claim's title names.

A true measurement may be beside the point: that a button is 120 px wide does not make its label
misleading. A title that names no fault known here has none that can be shown.
"""

import re
from collections.abc import Callable, Sequence

from agentic_evals.judging.elements import is_address
from agentic_evals.judging.measuring import FAINT
from agentic_evals.model.measurements import Measurement

_Test = Callable[[Measurement], bool]

_SIZES = "width|height|font-size"
_COLOURS = "text-colour|background-colour"
_SMALL_TYPE, _SMALL_TARGET, _SMALL_GAP, _LOW_CONTRAST = 16, 48, 16, 4.5


def _is(of: str, value: str = ".*") -> _Test:
    return lambda it: bool(re.fullmatch(of, it.of) and re.fullmatch(value, it.value.lower()))


def _at_most(of: str, limit: float) -> _Test:
    """A figure or an upper bound. "Under 100px" holds of nearly any text, and shows nothing."""

    def test(it: Measurement) -> bool:
        figure = re.match(r"(?!not?\b|>|≥|over|above|more|at least)\D*(\d+(?:\.\d+)?)", it.value)
        return bool(re.fullmatch(of, it.of) and figure and float(figure[1]) <= limit)

    return test


_SMALL = (
    _at_most("font-size", _SMALL_TYPE),
    _at_most("width|height", _SMALL_TARGET),
    _is(_SIZES, "smaller"),
)
_FAINT = (_at_most("contrast", _LOW_CONTRAST), _is("contrast", FAINT), _is(_COLOURS, "same"))
_OVERLAPS = _is("position", "overlap.*")
_CUT = _is("position", "cut.off|off.?screen")
_BELOW_FOLD = _is("position", "below.(?:the )?fold|not above.(?:the )?fold")
_CLOSE = (_at_most("gap", _SMALL_GAP), _OVERLAPS)
_OUT_OF_LINE = _is("alignment", "not .*")
_ABSENT = (_is("presence", "absent|missing|hidden|not .*"), _is("count", "0|< ?1"))
_NO_OUTCOME = _is("outcome", "nothing|not? (?!nothing).*")
_NO = r"no|not|never|without|lacks?|lacking|missing|\w+n't"

_FAULTS: tuple[tuple[str, Sequence[_Test]], ...] = (
    (
        r"tiny|tiniest|minute|minuscule|microscopic|speck|small(?:est)?(?! screen| view)|shallow"
        r"|undersized|shr[iu]nks?",
        _SMALL,
    ),
    (r"(?:hard|difficult) to (?:tap|hit|press|click|touch)", (*_SMALL, *_CLOSE)),
    (
        r"too (?:narrow|short|thin|wide|long|tall|big|large)|oversized|stretche[sd]"
        r"|\d+ ?(?:px|pixels)|(?:small|larg|bigg|wid|narrow|tall|short)er",
        (_is(_SIZES),),
    ),
    (
        r"contrast|faint\w*|pale\w*|washed|too (?:light|dark)|dim|weak|blends?|melts?|fade[sd]?"
        r"|[\d.]+:1",
        _FAINT,
    ),
    (
        r"(?:hard|difficult) to (?:read|see|spot)|unreadable|illegible|invisible"
        r"|(?:barely|hardly) \w+|eas(?:y to|ily) (?:miss|overlook)\w*",
        (*_SMALL, *_FAINT, _OVERLAPS, _CUT, _BELOW_FOLD),
    ),
    (
        rf"{_NO}|hid(?:den|es)|absent|gone|removed|dropped|disappears?|vanish\w*|unavailable"
        r"|invisible|unlabell?ed|reduced to|placeholder.only|icon.only",
        (*_ABSENT, _is("position", "off.?screen")),
    ),
    (
        r"nothing|nowhere|dead|inert|unresponsive|broken"
        r"|(?:not|\w+n't) (?:work|respond|react|open)",
        (_is("outcome", "nothing"),),
    ),
    (
        rf"(?:{_NO}) .*(?:feedback|confirm|error|message|validat|warn|hover|response|effect)\w*"
        r"|silent\w*|unconfirmed|unvalidated",
        (_NO_OUTCOME,),
    ),
    (
        r"(?:lets|accepts|allows|sends|submits) .*(?:empty|blank)"
        r"|(?:empty|blank) .*(?:accepted|sent)",
        (_NO_OUTCOME, _is("outcome", "sends|navigates")),
    ),
    (r"navigates|redirects|reloads|leaves the page", (_is("outcome", "navigates"),)),
    (r"still (?:shown|visible|there)|stays|remains", (_is("presence", "present|visible"),)),
    (r"fold|buried|far down|out of (?:sight|view)", (_BELOW_FOLD, _CUT)),
    (
        r"cut.off|cuts?|clipped|truncated|cropped|overflow\w*|off.?screen|spills?|sideways"
        r"|horizontal\w* scroll\w*|(?:runs?|pushed) (?:off|past|out)",
        (_CUT,),
    ),
    (r"overlap\w*|cover(?:s|ed)|collid\w+|obscur\w+|hides|behind", (_OVERLAPS,)),
    (
        r"misplaced|(?:above|below|under|before|after|left of|right of) (?!\d|the fold)\w+",
        (_is("position", "above|below|(?:left|right)(?:.of)?"),),
    ),
    (r"far (?:from|apart)|detached|(?:large|big|wide|huge) gap", (_is("gap", r"[^<≤]*"),)),
    (
        r"misalign\w*|unaligned|staggered|out of line|short of|ragged|uneven|off.cent\w+"
        r"|(?:not|\w+n't) (?:align\w*|lined? up|cent\w+)",
        (_OUT_OF_LINE,),
    ),
    (r"(?:left|right|cent\w+).aligned|cent(?:re|er)e?d", (_is("alignment"),)),
    (
        r"crowd\w*|cramp\w*|cramm\w*|too close|touch(?:es|ing)|squeez\w+|tight\w*|dense"
        r"|no (?:gap|spac\w+|room)",
        _CLOSE,
    ),
    (
        r"inconsistent\w*|differ(?:s|ent)?|mismatch\w*|(?:not|\w+n't) match|uneven|var(?:y|ies)",
        (_is(f"{_SIZES}|{_COLOURS}", "smaller|larger|different|not same"), _OUT_OF_LINE),
    ),
    (
        r"identical|same|alike|equal\w*|indistinguishable|compet\w+|rivals?|hierarchy"
        r"|(?:not|\w+n't) stand out|looks? like",
        (_is(f"{_SIZES}|{_COLOURS}", "same|not (?:different|larger)"), _is("font-size", "smaller")),
    ),
    (
        r"too (?:many|few)|twice|duplicate\w*|repeated|compet\w+|only (?:\w+ ){1,2}\w+s",
        (_is("count"),),
    ),
    (
        r"(?:not|really|only|just|as) an? (?:\w+ )?(?:heading|button|link)|div|span|plain text"
        r"|disguise\w*|fake|role|^an? (?:link|button)",
        (_is("role"),),
    ),
)
_OF_MEANING = re.compile(
    r"\b(?:misleading|misleads|vague|jargon|cryptic|ambiguous|typo|misspel\w+|wording|contradict\w*"
    r"|outdated|incorrect|wrong)\b"
)
_VERB = re.compile(r"\b(?:is|are|has|have|feels?|seems?) ")
_QUOTED = re.compile(r"\"[^\"]+\"|“[^”]+”")


def showing(title: str, problem: str, held: Sequence[Measurement]) -> list[Measurement]:
    """Of some that hold, those that show the title's faults. None, unless each fault is shown."""
    held = [each for each in held if _is_mentioned(each, f"{title} {problem}".lower())]
    # In "The small link is pointless", what comes before the verb only points the element out.
    said = _VERB.split(_QUOTED.sub("it", title.lower()), maxsplit=1)[-1]
    if _OF_MEANING.search(said):
        return []
    shown: list[Measurement] = []
    for part in re.split(r" and | but |[,;] ", said):
        tests = [t for words, own in _FAULTS if re.search(rf"\b(?:{words})\b", part) for t in own]
        own = [each for each in held if any(test(each) for test in tests)]
        if tests and not own:
            return []
        shown += own
    return list(dict.fromkeys(shown))


def _is_mentioned(measurement: Measurement, prose: str) -> bool:
    """Whether the claim speaks of the words or the kind that is said to be there, or not."""
    target = measurement.target.lower()
    if measurement.of not in ("presence", "count") or not target or is_address(target):
        return True
    return any(word[:4] in prose for word in re.findall(r"\w{3,}", target) or [target])
