"""The statements of fact in a judge's English sentences, as measurements where that can be done.

Reading prose by pattern is guesswork. So a statement refutes its claim only where it is plainly
about the cited element, and otherwise one that fails, or cannot be measured, leaves it unsure.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from agentic_evals.judging.elements import KINDS, kind_named, plain
from agentic_evals.judging.measuring import FAINT
from agentic_evals.model.dom import Element
from agentic_evals.model.measurements import Action, Measure, Measurement
from agentic_evals.model.semantics import is_control

Topic = Literal["presence", "count", "size", "colour", "contrast", "layout", "role", "outcome"]
TOPICS: dict[Measure, Topic] = {
    "presence": "presence",
    "count": "count",
    "width": "size",
    "height": "size",
    "font-size": "size",
    "gap": "layout",
    "text-colour": "colour",
    "background-colour": "colour",
    "contrast": "contrast",
    "position": "layout",
    "alignment": "layout",
    "role": "role",
    "outcome": "outcome",
}


@dataclass(frozen=True)
class Statement:
    topic: Topic
    words: str
    readings: tuple[Measurement, ...] = ()
    """It holds if any of these does. With none, it cannot be measured."""
    refutes: bool = False
    """It is plainly about the cited element."""
    confirms: bool = True
    """It is more than a description of the element, such as "the blue button"."""
    is_figure: bool = False
    is_leading: bool = False
    """It is in the title or in the first sentence."""
    is_first: bool = False
    """It is in the first clause of one of those."""


@dataclass(frozen=True)
class _Clause:
    text: str
    """In lower case, with each quotation as “0”, “1” and so on."""
    sentence: str
    quotations: list[str]
    widths: tuple[int | None, ...]
    is_first: bool
    """Of the title or of the first sentence, where the subject is the cited element."""
    is_leading: bool

    def quotation_in(self, text: str) -> str:
        """The last one in some of its text."""
        numbers = re.findall(r"“(\d+)”", text)
        return self.quotations[int(numbers[-1])] if numbers else ""

    def restored(self, words: str) -> str:
        return re.sub(r"“\d+”", lambda found: f"“{self.quotation_in(found[0])}”", words).strip()

    def at_widths(self, *readings: Measurement) -> tuple[Measurement, ...]:
        return tuple(r.model_copy(update={"at": at}) for r in readings for at in self.widths)


_QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|(?<!\w)[‘']((?:[^’']|[’'](?=\w))+)[’'](?!\w)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_CLAUSE_END = re.compile(
    r"[;—–]|: |, (?=so |which |making |leaving |forcing |meaning "
    r"|and (?:(?:the|there|a|it|no)\b|“))"
    r"| (?=(?:but|while|whereas|although|though|yet|because|so that|unlike) )"
)
_WIDTHS = (
    (
        390,
        r"\b(?:phones?|smartphones?|mobile|handsets?|(?:small|narrow)(?:er)? (?:screen|view|wi))",
    ),
    (768, r"\btablets?\b"),
    (1280, r"\b(?:desktops?|laptops?|(?:large|wide)r? (?:screen|view|window))"),
)
_NAMED_WIDTH = re.compile(
    r"\b(?:at|on|in|of) (?:an? |the )?(?:(?:viewport |window )?width of )?"
    r"(\d{3,4}) ?(?:px|pixels?)?"
    r"(?: ?[x×] ?\d{3,4}(?: ?px)?|(?=[ -](?:wide )?(?:viewport|screen|window|phone|width|view))"
    r"|(?<=390px)|(?<=375px)|(?<=320px)|(?<=360px)|(?<=768px)|(?<=1280px))"
)
_SUPPOSED = re.compile(r"\b(?:should|would|could|might|if|unless|ideally|expects?|needs? to)\b")
_ANOTHER_SUBJECT = re.compile(
    r"\b(?:than|while|whereas|unlike|compared|versus|vs|against|others?|neighbou?r\w*|beside"
    r"|next to|adjacent|surrounding|elsewhere|rest of|instead of|rather than)\b"
)
_HOLDER = re.compile(r"\b(?:in|inside|within|into|across|of) (?:an?|the|its) (?:\w+ )?$")

_FIGURE = r"(\d+(?:\.\d+)?)"
_PIXELS = r"[ -]?(?:px|pixels?)\b"
_RATIO = re.compile(rf"(?<![\d.]){_FIGURE} ?(?::|to) ?1\b(?![.:]\d)")
_AREA = re.compile(rf"(?<![\d.]){_FIGURE}(?:{_PIXELS})? ?(?:x|×|by) ?{_FIGURE}{_PIXELS}")
_LENGTH = re.compile(rf"(?<![\d.,]){_FIGURE}{_PIXELS}")
_HEX = re.compile(r"#(?:[0-9a-f]{6}|[0-9a-f]{3})\b|rgb\([\d, ]+\)")
# A figure beside these words is what the judge asks for, and not what it claims to see.
_WANTED_BEFORE = re.compile(
    r"\b(?:below|under|than|least|minimum|needs?|requir\w+|recommend\w+|should|meets?|reach\w*"
    r"|short|fail\w*|miss\w*|wcag|aa|aaa|usual|typical|standard|asks? for|to)\b[^.,;\d]{0,24}$"
)
_BOUND = re.compile(
    r"\b(?:(over|more than|above|at least)|(under|less than|below|smaller than))(?: about)? $"
)
_WANTED_AFTER = re.compile(
    r"^[^.,;\d]{0,24}\b(?:minimum|requir\w+|threshold|recommend\w+|needed|guid\w+|advised)"
)
_OF_SPACE = re.compile(
    r"\b(?:gaps?|gutters?|padding|margins?|spac\w+|apart|away|between|offset|radius|borders?"
    r"|outline|line-height|leading|indent\w*|down|past|beyond|scroll\w*|overflow\w*|fold|edge"
    r"|lower|higher|[xy] ?=)|(?:px|pixels) (?:from|of|below|above|to the|\w+er\b)"
)
_OF_GAP = re.compile(r"\b(?:gaps?|gutters?|spac\w+|apart|between|separat\w+)")
_OF_TYPE = re.compile(r"\b(?:font|text|type|letter\w*|set (?:in|at))\b")
_TOO_FAINT = re.compile(
    r"\b(?:low|poor|weak|insufficient|inadequate|not enough|too little|lacks?|fails?)\b[\w -]{0,20}"
    r"contrast|contrast\b[\w -]{0,20}\b(?:low|poor|weak|insufficient|inadequate|below|fails)\b"
)
_HARD_TO_SEE = re.compile(
    r"\b(?:faint|washed[ -]out|(?:barely|hardly) (?:visible|legible)|(?:almost|nearly) invisible)\b"
)
_CONTRAST_OF_TYPE = re.compile(
    r"(?:size|weight|scale|typographic) contrast|contrast (?:in|of) (?:size|weight|scale)"
)
_OF_PARTS = re.compile(r"border|outline|icon|glyph|edge|boundar|placeholder|ring|shadow|track")
_OF_FILLS = re.compile(r"against the \w* ?page|surround|blend|stands? out|fill")
_COLOUR_WORD = re.compile(
    r"\b(red|orange|yellow|green|teal|blue|purple|pink|gr[ae]y|black|white)\b(?![ -]?space)"
)
_OF_ANOTHER_COLOUR = re.compile(
    r"\b(?:on|against|into|over|not|no|from|like|as|of)\b(?: [\w-]+){0,3}[ -]$"
)

_NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTED = re.compile(
    rf"(?<![\d,.$])\b((?:only|just) )?(?:an? )?"
    rf"(single|one|{'|'.join(_NUMBERS)}|\w+teen|twenty|\d{{1,3}}) "
    r"((?:[a-z“”\d-]+ ){0,3}?)"
    rf"((?:{'|'.join(KINDS)}|input|card|option|entr(?:y|ie)|step|chart|page|section|bar|tile"
    r"|colou?r|font|action|control|menu|record)e?s?)\b"
)
_NO_ADJECTIVE = r"px|pixel|\b(?:of|in|on|and|to|must|can|will|has|have|is|are|the|an?)\b"
_GONE = (
    r"missing|absent|hidden|gone|removed|dropped|omitted|unavailable|nowhere"
    r"|(?<!almost )(?<!nearly )invisible"
    r"|not (?:\w+ly )?(?:shown|visible|displayed|rendered|present|there|available|offered)"
)
_IS_GONE = re.compile(
    rf"\b(?:{_GONE}|disappears?|vanish(?:es)?|(?:does not|doesn't|never) (?:appear|show|render)s?)"
    r"(?= ?(?:[,.]|$)| (?:on|at|in|for|and|when|until|after|below|entirely|completely|altogether"
    r"|from (?:the|this))\b)"
)
_LACKS = re.compile(
    r"\b(?:no(?! longer| more| matter| one| clear| obvious)|lacks?|lacking|without|missing|omits?"
    r"|(?:does not|doesn't|do not|never) (?:have|offer|show|provide|include|contain)s?)"
    r" (?:an? |any |the |its )?((?:[\w“”'-]+ ?){1,5})"
)
_THINGS = re.compile(
    rf"\b(?:{'|'.join(KINDS)}|input|box|title|header|footer|caption|legend|logo|menu|nav\w*|search"
    r"|control|toggle|option|way|means|text|name|pagination|breadcrumb|indicator|badge|value|total"
    r"|message|error|hint|underline|border|sidebar|filter|sort\w*|unit|date|price|count)(?:e?s)?\b|“"
)
_ACTIONS: dict[Action, str] = {
    "hover": r"\b(?:hover\w*|mous(?:e|ing)[ -]?over|(?:pointer|mouse|cursor) (?:\w+ ){0,2}over)\b",
    "submit": r"\b(?:submit\w*|submission|sending)\b",
    "press": r"(?<!to )\b(?:(?:click|press|tapp?)(?:e?s|ed|ing)?|activat\w+)\b(?! targ)",
}
_NOTHING = re.compile(
    r"\b(?:(?:does|do|doing|did) nothing(?! to| for| but| about)"
    r"|nothing (?:\w+ ){0,2}(?:happens|changes)"
    r"|dead(?! end)|inert"
    r"|(?:goes|leads?) nowhere|unresponsive|(?:does not|doesn't) (?:respond|react|work|change)"
    r"(?! with| for| to (?:the )?key| on)"
    r"|no (?:visible |visual )?(?:effect|response|reaction|change|feedback|hover \w+))\b"
)
_OUTCOMES = (
    ("dialog", r"\b(?:dialog(?:ue)?|modal|confirmation|pop-?up)\b"),
    ("message", r"\b(?:errors?|messages?|warning|validation|feedback)\b"),
    ("navigates", r"\b(?:navigat\w+|redirect\w*|(?:goes|leads|jumps|takes [\w ]+?) (?:\w+ )?to)\b"),
)
_HAPPENS = re.compile(
    r"\b(?:opens?|shows?|reveals?|appears?|closes?|collapses?|expands?|turns?|changes?|reloads?"
    r"|sorts?|clears?|sends?|logs?|signs?|deletes?|triggers?|produces?|brings?|gives?|stays?)\b"
)
_IS_DENIED = re.compile(r"\b(?:no|not|never|without|nor|neither|fails? to)\b[\w ,-]{0,30}$|n't ")
_IS_NEGATED = re.compile(r"(?:\bnot|n't|\bno longer)(?: (?:have|even|quite|the|an?))* $")
_FEW_PARTS = 12
_ONLY_A = re.compile(
    r"\b(?:is|are) (?:(?:only|just|merely|actually|really|simply|in fact|marked up as"
    r"|implemented as|coded as|built as) )+(?:an? )?(?:plain |styled |ordinary )?"
    r"<?(link|anchor|div|span|button)\b"
)
_NOT_A = re.compile(
    r"\bnot (?:marked up as )?an? (?:real |true |actual )?<?(button|link|heading)\b"
)
_PLACED = (
    ("below-fold", r"\b(?:below|beneath|under) the fold\b"),
    ("off-screen", r"\b(?:off[ -]?screen|off the (?:\w+ )?(?:screen|edge)|outside the viewport)"),
    ("cut-off", r"\b(?:cut[ -]off|clipped|truncated|cropped|overflows?)\b"),
)
_UNMEASURED: tuple[tuple[Topic, str], ...] = (
    (
        "layout",
        r"\b(?:\w*align\w*|lines? up|cent(?:re|er)e?d|off-cent\w+|overlap\w*|covers?|obscur\w+"
        r"|flush|cramm?[ep]\w*|no gap|side by side|wraps?"
        r"|to the (?:left|right)|(?:left|right) (?:of|edge|side)"
        r"|(?:sits?|placed|positioned|located|appears?|comes?|is|are) (?:\w+ )?(?:above|below"
        r"|underneath|beneath|under|before|after"
        r"|at the (?:very )?(?:top|bottom))(?! (?:the )?\d)|sideways"
        r"|(?:top|bottom|upper|lower)[ -](?:left|right)|horizontal\w* scroll\w*|touch(?:es|ing))\b",
    ),
    (
        "size",
        r"\b(?:(?:small|larg|bigg|wid|narrow|tall|short)er than|tiny|minuscule"
        r"|(?:same|different) (?:\w+ )?(?:size|width|height)|too (?:small|narrow|short))",
    ),
    ("colour", r"\b(?:same|identical|different) (?:\w+ )?(?:colou?r|shade|fill|background)"),
    ("contrast", r"\b(?:illegible|unreadable)\b"),
    ("presence", r"\b(?:twice|duplicate\w*|repeated|still (?:shown|visible)|remains? visible)\b"),
    (
        "role",
        r"\b(?:(?<!as )(?<!looks )disabled|pre-?(?:ticked|checked|selected)"
        r"|(?:ticked|checked) by default)\b",
    ),
)
_TASTE = re.compile(
    r"\b(?:feels?|looks?|seems?) (?:\w+ )?(?:dated|bland|dull|cheap|cold|generic|boring|heavy)"
    r"|\b(?:ugly|unattractive|uninspir\w+|old-fashioned|more modern|personality|tasteful)\b"
)
_SAYS = re.compile(
    r"\b(?:says|reads|labell?ed|titled|headed|states)\W{1,3}?[\"“']([^\"”]{3,}?)[\"”'](?!\w)"
)
_DENIED = r"\b(no|not|nothing|never|should|would|lacks?|without|missing|instead)\b|n't\b"


def is_of_taste(prose: str) -> bool:
    return bool(_TASTE.search(prose.lower()))


def speaks_of_icon(prose: str) -> bool:
    return bool(re.search(r"\b(?:icon|glyph|symbol|chevron|arrow|caret)s?\b", prose.lower()))


def is_of_text_contrast(prose: str, element: Element) -> bool:
    """Only the contrast of text is measured, so a claim about a border or a fill is not refuted."""
    prose = prose.lower()
    return not (_OF_PARTS.search(prose) or (is_control(element) and _OF_FILLS.search(prose)))


def quotations_in(problem: str) -> Iterator[str]:
    """The words that the page is said to show."""
    for words in _SAYS.findall(problem):
        if not re.search(rf"(?:{_DENIED})[^.]*{re.escape(words)}", problem, re.IGNORECASE):
            yield words


def statements_in(title: str, problem: str, element: Element) -> list[Statement]:
    found: list[Statement] = []
    for clause in _clauses(title, problem):
        own = [*_figures(clause), *_faintness(clause)]
        if not _SUPPOSED.search(clause.text):
            own += [*_colour_words(clause), *_counts(clause), *_roles(clause), *_layout(clause)]
            own += list(_outcomes(clause, element)) or _absences(clause, element)
        own = [replace(each, words=clause.restored(each.words)) for each in own]
        found += (
            replace(each, is_leading=clause.is_leading, is_first=clause.is_first) for each in own
        )
    return found


def _clauses(title: str, problem: str) -> Iterator[_Clause]:
    quotations: list[str] = []

    def numbered(found: re.Match[str]) -> str:
        quotations.append(found[found.lastindex or 0])
        return f"“{len(quotations) - 1}”"

    title, problem = (_QUOTED.sub(numbered, text).lower() for text in (title, problem))
    anywhere = _widths_in(f"{title} {problem}")
    for number, sentence in enumerate([title, *_SENTENCE_END.split(problem)]):
        for index, text in enumerate(_CLAUSE_END.split(sentence)):
            own, nearby = _widths_in(text), _widths_in(sentence)
            widths = own or (nearby if len(nearby) == 1 else (None, *anywhere))
            text = _NAMED_WIDTH.sub("at that width", text)
            yield _Clause(text, sentence, quotations, widths, number < 2 and not index, number < 2)


def _widths_in(text: str) -> tuple[int | None, ...]:
    named = [int(width) for width in _NAMED_WIDTH.findall(text)]
    return tuple(named or (width for width, words in _WIDTHS if re.search(words, text)))


def _figures(clause: _Clause) -> Iterator[Statement]:
    text = clause.text

    def stated(found: re.Match[str], topic: Topic, *readings: Measurement) -> Iterator[Statement]:
        before, after = text[: found.start()], text[found.end() :]
        if bound := _BOUND.search(before):
            before, sign = before[: bound.start()], ">=" if bound[1] else "<"
            readings = tuple(r.model_copy(update={"value": sign + r.value}) for r in readings)
        is_wanted = _WANTED_BEFORE.search(before) or _WANTED_AFTER.search(after)
        is_wanted = is_wanted or _IS_NEGATED.search(before)
        is_wanted = is_wanted or (bound and re.search(r"\b(?:must|be|anything|that)\b", before))
        if not (is_wanted or _ANOTHER_SUBJECT.search(before) or _HOLDER.search(before)):
            is_plain = not (topic == "colour" and _OF_PARTS.search(text))
            readings = clause.at_widths(*readings)
            # "The 16px text" only points it out.
            describes = re.search(r"\b(?:the|this|its) $", before) and re.match(" [a-z]", after)
            yield Statement(topic, found[0], readings, is_plain, not describes, is_figure=True)

    for found in _RATIO.finditer(text):
        is_of_shape = "aspect" in clause.sentence
        if not is_of_shape and ("." in found[1] or re.search("contrast|ratio", clause.sentence)):
            yield from stated(found, "contrast", Measurement(of="contrast", value=found[0]))
    for found in _AREA.finditer(text):
        yield from stated(found, "size", Measurement(of="width", value=f"{found[1]}px"))
        yield from stated(found, "size", Measurement(of="height", value=f"{found[2]}px"))
    for found in _LENGTH.finditer(_AREA.sub(lambda area: " " * len(area[0]), text)):
        near = text[max(0, found.start() - 40) : found.end() + 20]
        sizes = _sizes_meant(text[: found.start()], text[found.end() :])
        if len(sizes) > 1 and _OF_SPACE.search(near):
            readings = clause.at_widths(Measurement(of="gap", value=found[0]))
            yield Statement("layout", found[0], readings if _OF_GAP.search(near) else ())
        else:
            yield from stated(found, "size", *(Measurement(of=s, value=found[0]) for s in sizes))
    for found in _HEX.finditer(text):
        yield from stated(found, "colour", *_as_colours(found[0]))


def _sizes_meant(before: str, after: str) -> tuple[Measure, ...]:
    hedge = r"(?: (?:is|of|at|only|just|about|roughly|around|a mere))* $"
    if re.match(r"[ -](?:wide|in width|across)\b", after) or re.search(f"width{hedge}", before):
        return ("width",)
    if re.match(r"[ -](?:tall|high|in height)\b", after) or re.search(
        f"(?<!-)height{hedge}", before
    ):
        return ("height", "font-size") if _OF_TYPE.search(before) else ("height",)
    is_type = re.match(r" (?:text|font|type)\b", after) or re.search(
        f"(?:font(?:[ -]size)?|set in|set){hedge}", before
    )
    return ("font-size",) if is_type else ("font-size", "width", "height")


def _as_colours(value: str) -> tuple[Measurement, ...]:
    return Measurement(of="text-colour", value=value), Measurement(
        of="background-colour", value=value
    )


def _faintness(clause: _Clause) -> Iterator[Statement]:
    """To call contrast low is a claim too, though it comes with no figure."""
    readings = clause.at_widths(Measurement(of="contrast", value=FAINT))
    found = _TOO_FAINT.search(clause.text)
    if found and _IS_NEGATED.search(clause.text[: found.start()]):
        return
    if found and not _CONTRAST_OF_TYPE.search(clause.sentence):
        yield Statement("contrast", found[0], readings, refutes=True, is_figure=True)
    elif found := _HARD_TO_SEE.search(clause.text):
        yield Statement("contrast", found[0], readings)


def _colour_words(clause: _Clause) -> Iterator[Statement]:
    for found in _COLOUR_WORD.finditer(clause.text):
        before = clause.text[: found.start()]
        if not (_ANOTHER_SUBJECT.search(before) or _OF_ANOTHER_COLOUR.search(before)):
            readings = _as_colours(found[1])
            if re.match(r" (?:text|type|letter|font)", clause.text[found.end() :]):
                readings = readings[:1]
            yield Statement("colour", found[0], clause.at_widths(*readings), confirms=False)


def _counts(clause: _Clause) -> Iterator[Statement]:
    for found in _COUNTED.finditer(clause.text):
        only, written, narrowing, noun = found.groups()
        is_one = written in ("one", "single")
        if (is_one and not only) or re.search(_NO_ADJECTIVE, narrowing):
            continue
        number = (
            "1" if is_one else str(_NUMBERS.index(written) + 2) if written in _NUMBERS else written
        )
        kind = kind_named(noun.replace("input", "field"))
        readings = [Measurement(of="count", value=number, target=kind)] if kind else []
        # "Two links are too close" says nothing of how many there are.
        is_total = bool(only) and not narrowing and clause.is_first
        yield Statement("count", found[0], clause.at_widths(*readings), is_total, confirms=is_total)


def _roles(clause: _Clause) -> Iterator[Statement]:
    for pattern, prefix in ((_ONLY_A, ""), (_NOT_A, "not ")):
        if found := pattern.search(clause.text):
            value = prefix + found[1].replace("anchor", "link")
            yield Statement("role", found[0], (Measurement(of="role", value=value),))


def _layout(clause: _Clause) -> Iterator[Statement]:
    text = clause.text
    for value, words in _PLACED:
        if (found := re.search(words, text)) and not _IS_DENIED.search(text[: found.start()]):
            readings = clause.at_widths(Measurement(of="position", value=value))
            yield Statement("layout", found[0], readings, clause.is_first and value == "below-fold")
            text = text.replace(found[0], "")
    # "The button that sits to the right" only points it out.
    text = re.sub(
        r"\b(?:that|which) (?:sits?|stands?|appears?) [\w ]*?(?= (?:is|are|has) )", "", text
    )
    for topic, words in _UNMEASURED:
        if found := re.search(words, text):
            yield Statement(topic, found[0])


def _outcomes(clause: _Clause, element: Element) -> Iterator[Statement]:
    text, nothing = clause.text, _NOTHING.search(clause.text)
    named = (action for action, words in _ACTIONS.items() if re.search(words, clause.sentence))
    action = next(named, "press" if nothing and is_control(element) else None)
    if not action:
        return
    # A form is only ever sent as it stands.
    is_ours = {
        "submit": re.search("empty|blank", clause.sentence),
        "press": is_control(element) and not re.search("typ|enter|fill|valid ", clause.sentence),
        "hover": is_control(element) or len(element.children) < _FEW_PARTS,
    }[action]

    def stated(words: str, value: str, refutes: bool = False) -> Statement:
        reading = Measurement(of="outcome", value=value, after=action)
        readings = clause.at_widths(reading) if is_ours else ()
        return Statement("outcome", words, readings, refutes)

    if nothing:
        is_plain = is_control(element) and (
            action == "hover" or not re.search("feedback|change", nothing[0])
        )
        yield stated(nothing[0], "nothing", is_plain and clause.is_first)
        return
    for value, words in _OUTCOMES:
        if found := re.search(words, text):
            is_denied = _IS_DENIED.search(text[: found.start()])
            statement = stated(found[0], f"not {value}" if is_denied else value)
            # Where it leads, and what is said, are not tested.
            yield statement if is_denied else replace(statement, confirms=False)
            return
    if found := _HAPPENS.search(text) or re.search(_ACTIONS[action], text):
        yield Statement("outcome", found[0])


def _absences(clause: _Clause, element: Element) -> list[Statement]:
    text = clause.text
    if found := _IS_GONE.search(text):
        subject = re.sub(r" (?:that|which) .*", "", text[: found.start()])
        if _is_the_element(subject, clause, element):
            readings = clause.at_widths(Measurement(of="presence", value="absent"))
            is_plain = not re.search(r"\b(?:until|when|after|once|except|almost|nearly|part)", text)
            return [Statement("presence", found[0], readings, is_plain and clause.is_first)]
        if words := clause.quotation_in(subject):
            reading = Measurement(of="presence", value="absent", target=words)
            return [Statement("presence", found[0], clause.at_widths(reading), clause.is_first)]
    if (lack := _LACKS.search(text)) and _THINGS.search(lack[1]):
        kind = kind_named(re.sub(r"^visible | (?:at all|on|in|for|or|and)\b.*", "", lack[1]))
        target = clause.quotation_in(lack[1]) or kind
        reading = Measurement(of="presence", value="absent", target=target or "")
        is_plain = clause.is_first and not kind
        return [
            Statement("presence", lack[0], clause.at_widths(reading) if target else (), is_plain)
        ]
    return [Statement("presence", found[0])] if found else []


def _is_the_element(subject: str, clause: _Clause, element: Element) -> bool:
    """Whether a subject names the cited element itself, and not a part that it lacks."""
    called = plain(f"{element.text} {element.name} {element.attributes.get('placeholder', '')}")
    if words := clause.quotation_in(subject):
        return bool(plain(words)) and plain(words) in (plain(element.text), plain(element.name))
    filler = r"\b(?:the|this|that|it|is|are|has|been|completely|entirely|simply|at|on|in|a|width)\b"
    places = "|".join(rf"{words}\w*" for _, words in _WIDTHS)
    names = re.sub(rf"{places}|{filler}|\b(?:layout|view|screens?)\b", "", subject)
    nouns = {element.tag, element.role, *(("button", "link") if is_control(element) else ())}
    nouns |= {"field", "box", "input"} if element.tag == "input" else set()
    is_leaf = is_control(element) or bool(element.own_text)
    return is_leaf and all(word in nouns or word in called for word in re.findall(r"\w+", names))
