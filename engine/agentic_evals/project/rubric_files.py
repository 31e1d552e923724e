"""Reading a rubric from the Markdown that a designer edits, or from JSON."""

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.model.rubrics import Anchors, Criterion, Example, Rubric
from agentic_evals.project import jsonc
from agentic_evals.project.settings_file import SettingsFile

_SECTIONS = ("criteria", "high score", "low score", "do not report", "knowledge", "examples")
_ALSO_CALLED = {
    "high": "high score",
    "low": "low score",
    "high scores": "high score",
    "low scores": "low score",
    "don't report": "do not report",
    "don’t report": "do not report",
    "what not to report": "do not report",
}
_MAX_CRITERIA = 30
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_WEIGHT_IN_HEADING = re.compile(r"\s*[(\[]\s*(?:weight\W*?\s*(\S.*?)|([\d.,]+ ?%?))\s*[)\]]$", re.I)
_NUMBER = re.compile(r"[x×]?\s*(\d+(?:[.,]\d{1,2})?|\d*\.\d+)\s*(%|x|×)?")
_BULLET = re.compile(r"^\s*(?:[-*+•]|\d+[.)])\s+")


@dataclass
class _Section:
    title: str
    level: int
    where: str
    body: str
    parts: list["_Section"] = field(default_factory=list)

    @property
    def text(self) -> str:
        inner = (f"{part.title}:\n{part.text}" for part in self.parts)
        return "\n\n".join(filter(None, [self.body, *inner]))


def read_rubric(path: Path) -> Rubric:
    if path.suffix.lower() == ".json":
        rubric = SettingsFile.at(path).read(Rubric)
    else:
        rubric = _from_markdown(jsonc.read_prose(path), path)
    return checked_rubric(rubric, path)


def checked_rubric(rubric: Rubric, path: Path | str) -> Rubric:
    ids = [criterion.id for criterion in rubric.criteria]
    if repeated := next((each for each in ids if ids.count(each) > 1), None):
        raise BadInput(f'{path} has the criterion "{repeated}" twice.', "Rename one of them.")
    if len(ids) > _MAX_CRITERIA:
        raise BadInput(f"{path} has {len(ids)} criteria.", f"Keep it to {_MAX_CRITERIA}.")
    return rubric


def _from_markdown(text: str, path: Path) -> Rubric:
    top = _outline(text, path)
    has_title = bool(top.parts) and not _kind(top.parts[0])
    name, brief = path.stem, [top.body]
    sections = top.parts
    if has_title:
        first, *rest = top.parts
        name, brief, sections = first.title, [top.body, first.body], [*first.parts, *rest]
    known: dict[str, _Section] = {}
    for section in sections:
        if not (kind := _kind(section)):
            _refuse_if_astray(section)
            brief.append(f"{section.title}:\n{section.text}")
        elif known.setdefault(kind, section) is not section:
            raise BadInput(f'{section.where} is a second "{section.title}".', "Join the two.")
    if "criteria" not in known or not known["criteria"].parts:
        raise BadInput(
            f"{path} has no criteria.",
            'Under "## Criteria", give each a "### Name", a line "Weight: 2" and a description.',
        )
    texts = {kind: known[kind].text if kind in known else "" for kind in _SECTIONS}
    high, low = texts["high score"], texts["low score"]
    if bool(high) != bool(low):
        missing = "Low" if high else "High"
        raise BadInput(f"{path} describes only one end of the scale.", f"Add ## {missing} score.")
    return Rubric(
        name=name,
        brief="\n\n".join(filter(None, [*brief, known["criteria"].body])),
        criteria=_criteria(known["criteria"].parts),
        anchors=Anchors(high=high, low=low) if high else None,
        examples=tuple(map(_example, known["examples"].parts)) if "examples" in known else (),
        ignore=texts["do not report"],
        knowledge=_names(texts["knowledge"]),
    )


def _outline(text: str, path: Path) -> _Section:
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    from markdown_it import MarkdownIt

    lines, tokens = text.split("\n"), MarkdownIt().parse(text)
    headings = [
        (token.map, int(token.tag[1]), tokens[index + 1].content)
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.map and token.level == 0
    ]
    starts = [span[0] for span, _, _ in headings] + [len(lines)]
    open_sections = [_Section("", 0, str(path), "\n".join(lines[: starts[0]]).strip())]
    for ((start, end), level, title), following in zip(headings, starts[1:], strict=True):
        title = re.sub(r"^\d+[.)]\s+", "", re.sub(r"[*`]", "", title).strip("_: "))
        body = "\n".join(lines[end:following]).strip()
        while open_sections[-1].level >= level:
            open_sections.pop()
        open_sections[-1].parts.append(_Section(title, level, f"{path}:{start + 1}", body))
        open_sections.append(open_sections[-1].parts[-1])
    return open_sections[0]


def _kind(section: _Section) -> str | None:
    title = " ".join(section.title.lower().split())
    return title if title in _SECTIONS else _ALSO_CALLED.get(title)


def _refuse_if_astray(section: _Section) -> None:
    """Any other section is part of the brief, unless it was surely meant to be more."""
    if near := difflib.get_close_matches(section.title.lower(), _SECTIONS, n=1, cutoff=0.8):
        raise BadInput(
            f'{section.where} has the unknown section "{section.title}".',
            f"Did you mean {near[0].capitalize()}?",
        )
    if _setting("weight", section.body)[0]:
        raise BadInput(
            f'{section.where}: "{section.title}" has a weight, but is not under Criteria.',
            'Make it a "###" heading within "## Criteria".',
        )


def _criteria(sections: list[_Section]) -> tuple[Criterion, ...]:
    criteria = []
    weights = {}
    for section in sections:
        if _kind(section):
            raise BadInput(f'{section.where} has "{section.title}" as a criterion.', "Use ##.")
        written, guide = _setting("weight", section.text)
        own_id, guide = _setting("id", guide)
        name = section.title
        if in_heading := _WEIGHT_IN_HEADING.search(name):
            name, written = name[: in_heading.start()], written or in_heading[1] or in_heading[2]
        number = _NUMBER.fullmatch(written or "1")
        weight = float(number[1].replace(",", ".")) if number else 0
        slug = "-".join(re.findall(r"\w+", (own_id or name).lower()))
        if not weight:
            raise BadInput(f'{section.where} has the weight "{written}".', "Give a number above 0.")
        if not (slug and guide):
            raise BadInput(
                f"{section.where} lacks a name or a description.", "Add what is missing."
            )
        weights[section.where] = "none" if not written else "%" if "%" in written else "number"
        criteria.append(Criterion(id=slug, name=name, weight=weight, guide=guide))
    if len(kinds := list(weights.values())) > 1 and len(set(kinds)) > 1:
        odd = min(
            weights, key=lambda where: (kinds.count(weights[where]), weights[where] != "none")
        )
        raise BadInput(
            f"{odd} is not weighted as the other criteria are.",
            'Give every criterion a line such as "Weight: 2", or a percentage, or give none.',
        )
    return tuple(criteria)


def _setting(name: str, text: str) -> tuple[str, str]:
    """The value of a line such as "**Weight:** 3", and the text without that line."""
    line = re.search(rf"^[ \t*_>+-]*{name}[*_ ]*[:=](.*)$", text, re.IGNORECASE | re.MULTILINE)
    if not line:
        return "", text
    return line[1].strip().strip("*_`\\. "), (text[: line.start()] + text[line.end() :]).strip()


def _example(section: _Section) -> Example:
    score = re.search(r"\d+(?:\.\d+)?", section.title)
    note, artifact = _setting("note", section.text)
    if not (score and 1 <= float(score[0]) <= 10 and artifact):
        raise BadInput(
            f"{section.where} is not an example.",
            'Write "### Score 8" with a score from 1 to 10, the text, and a line "Note: why".',
        )
    artifact = re.sub(r"\A(`{3,}).*\n((?s:.*))\n\1\Z", r"\2", artifact)
    return Example(score=float(score[0]), artifact=artifact, note=note)


def _names(text: str) -> tuple[str, ...]:
    text = re.sub(r"\[[^\]]*\]\(([^)]*)\)", r"\1", text)
    names = (_BULLET.sub("", each).strip().strip("`*") for each in re.split(r"[\n,]", text))
    return tuple(name for name in names if name.strip("-_ "))
