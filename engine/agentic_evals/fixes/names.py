"""Names, labels and alternative text. The words come from the page or from whoever is asked."""

import re
from collections import Counter
from collections.abc import Callable

from agentic_evals.fixes import tag_edits as edits
from agentic_evals.fixes.drafting import CannotFix, Case, Draft, NeedsWords
from agentic_evals.fixes.tag_edits import Edit
from agentic_evals.project.syntax.modules import module_of
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.sources.aspects import ALT_RULES, LABEL_RULES, NAME_RULES

_LONGEST_CAPTION = 60
_WORDS_IN_AN_ID = 3
_WRAPPED_FIELD = re.compile(r"(v-?)?text-?field", re.IGNORECASE)
"""A library's field, which gives an `aria-label` to its wrapper and takes a `label`."""
_CAPTIONS = ("label", "p", "span", "div")


def _name(case: Case, draft: Draft) -> None:
    is_toggle = case.trace.attributes.get("role") in ("switch", "checkbox", "radio", "combobox")
    if not (is_toggle and draft.words is None and _tie_caption(case, draft)):
        _set(case, draft, "aria-label", "a name that says what it is for")


def _label(case: Case, draft: Draft) -> None:
    if not (draft.words is None and _tie_caption(case, draft)):
        chain = case.finder.chain(case.trace)
        is_wrapped = chain and chain[0].tag and _WRAPPED_FIELD.fullmatch(chain[0].tag.name)
        _set(
            case, draft, "label" if is_wrapped else "aria-label", "a label that says what to enter"
        )


def _alt(case: Case, draft: Draft) -> None:
    tag, _ = draft.attribute_of(case, "alt")
    if case.trace.copies > 1 and tag.value("src") is None and draft.words != "":
        raise CannotFix(f"{tag.where} shows many pictures, so its alt must come from their data.")
    _set(
        case,
        draft,
        "alt",
        "what the picture shows, or nothing if it is decoration",
        may_be_empty=True,
    )


def _frame_title(case: Case, draft: Draft) -> None:
    _set(case, draft, "title", "a title that says what the frame shows")


def _language(case: Case, draft: Draft) -> None:
    _set(case, draft, "lang", 'the code of the page\'s language, such as "en"')


def _page_title(case: Case, draft: Draft) -> None:
    root = draft.tag_of(case)
    head = next((tag for tag in root.descendants() if tag.name == "head"), None)
    if not (head and head.children):
        raise CannotFix(f"{root.where} has no <head> with tags in it.")
    title = edits.escaped(
        head, words := _words(draft, "a title that names the page, then the site")
    )
    own = next((tag for tag in head.children if tag.name == "title" and tag.closing), None)
    if own and own.closing:
        edit = Edit(own.text, own.end, own.closing - len("</"), title)
    else:
        edit = edits.putting_before(head.children[-1], f"<title>{title}</title>")
    draft.edit([edit], "no title", words)


def _loading(case: Case, draft: Draft) -> None:
    tag = draft.tag_of(case)
    words = _words(draft, "what to announce while it shows")
    added = (edits.attribute(tag, "role", "status"), edits.attribute(tag, "aria-label", words))
    if tag.get("role") or tag.get("aria-label") or tag.get("aria-hidden"):
        raise CannotFix(f"{tag.where} has a role or a name already, or is hidden.")
    draft.edit([edits.adding(tag, *added)], "no role or name", " ".join(added))


def _visible_label(case: Case, draft: Draft) -> None:
    field = draft.tag_of(case)
    if draft.words is None and _tie_caption(case, draft):
        return
    if field.is_conditional or field.is_repeated or not field.parent:
        raise CannotFix(f"A label beside {field.where} would not come and go with it.")
    words = edits.escaped(field, _words(draft, "a label to show above the field"))
    name, naming = id_for(case, field, case.trace.copies)
    attributes = [edits.attribute(field, "for", name)]
    if classes := _usual_label_classes(case):
        attributes.append(edits.attribute(field, "class", classes))
    label = f"<label {' '.join(attributes)}>{words}</label>"
    draft.edit([edits.putting_before(field, label), *naming], "only a placeholder", label)


def id_for(case: Case, tag: Tag, copies: int, stem: str = "") -> tuple[str, list[Edit]]:
    """A tag's id, with the edit that gives it one if it has none."""
    if own := tag.get("id"):
        if not own.value:
            raise CannotFix(f"The id of {tag.where} is not written out.")
        return own.value, []
    if copies > 1 or any(part.is_repeated for part in (tag, *tag.ancestors())):
        raise CannotFix(f"{tag.where} is shown several times, so one id would not do.")
    own_words = _words_in(stem or tag.value("name") or tag.words)[:_WORDS_IN_AN_ID]
    name = "-".join([*_words_in(tag.component), *(own_words or ["field"])])
    if f'id="{name}"' in tag.text.content or not own_words:
        name += f"-{tag.line}"
    return name, [edits.adding(tag, edits.attribute(tag, "id", name))]


def _words_in(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+", text)]


def _tie_caption(case: Case, draft: Draft) -> bool:
    """Make the words that stand just before a field its label, if there are such."""
    field = draft.tag_of(case)
    siblings = field.parent.children if field.parent else [field]
    at = siblings.index(field)
    is_box = case.trace.attributes.get("type") in ("checkbox", "radio") and at + 1 < len(siblings)
    caption = siblings[at + 1] if is_box else siblings[at - 1] if at else None
    if not caption or caption.name not in _CAPTIONS or caption.get("for") or caption.children:
        return False
    is_brief = 0 < len(caption.words) <= _LONGEST_CAPTION and not caption.words.endswith((".", "!"))
    is_a_pair = len(siblings) == 2 and is_brief
    if (
        not (caption.name == "label" or is_a_pair)
        or caption.is_conditional
        or case.trace.copies > 1
    ):
        return False
    # A library's field may give its attributes to a wrapper, but gives its id to the input.
    if caption.name == "label":
        name, naming = id_for(case, field, 1, field.value("name") or caption.words)
        tie = edits.attribute(caption, "for", name)
        draft.edit([edits.adding(caption, tie), *naming], "a label of nothing", tie)
    else:
        name, naming = id_for(case, caption, 1)
        tie = edits.attribute(field, "aria-labelledby", name)
        draft.edit([edits.adding(field, tie), *naming], "no label", f'{tie}, "{caption.words}"')
    return True


def _usual_label_classes(case: Case) -> str:
    texts = (text for text in case.finder.texts.searched if "<label" in text.content)
    labels = (tag for text in texts for tag in module_of(text).tags if tag.name == "label")
    used = Counter(tag.value("class") for tag in labels if tag.get("for"))
    usual = next(
        (classes for classes, _ in used.most_common() if "sr-only" not in (classes or "")), None
    )
    return usual or ("block" if case.finder.theme.is_tailwind else "")


def _set(case: Case, draft: Draft, attribute: str, wanted: str, may_be_empty: bool = False) -> None:
    tag, name = draft.attribute_of(case, attribute)
    if (own := tag.get(name)) and own.value is None:
        raise CannotFix(f"The {name} of {tag.where} is worked out as the page runs, and is empty.")
    edit = edits.setting(tag, name, _words(draft, wanted, may_be_empty))
    draft.edit([edit], f"no {name}", edit.new.strip())


def _words(draft: Draft, wanted: str, may_be_empty: bool = False) -> str:
    if draft.words is None or not (draft.words or may_be_empty):
        raise NeedsWords(wanted)
    return draft.words


FIXERS: dict[str, Callable[[Case, Draft], None]] = {
    **dict.fromkeys(NAME_RULES, _name),
    **dict.fromkeys(LABEL_RULES, _label),
    **dict.fromkeys(ALT_RULES, _alt),
    "document-title": _page_title,
    "frame-title": _frame_title,
    "html-has-lang": _language,
    "loading-not-announced": _loading,
    "placeholder-as-label": _visible_label,
}
