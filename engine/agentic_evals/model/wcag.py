"""The success criteria of WCAG 2.2 at levels A and AA, and how each can be decided."""

from typing import NamedTuple

from agentic_evals.model.terms import Level


class Criterion(NamedTuple):
    number: str
    name: str
    level: Level
    needs_person: bool = False
    """No automatic check settles it, so the audit asks about it."""
    only_with: str = ""
    """What a page must have for it to apply."""


_MEDIA, _FORM = "audio or video", "form"
CRITERIA = {
    criterion.number: criterion
    for criterion in (
        Criterion("1.1.1", "Non-text Content", "A", True),
        Criterion("1.2.1", "Audio-only and Video-only (Prerecorded)", "A", True, _MEDIA),
        Criterion("1.2.2", "Captions (Prerecorded)", "A", True, "video"),
        Criterion(
            "1.2.3", "Audio Description or Media Alternative (Prerecorded)", "A", True, "video"
        ),
        Criterion("1.2.4", "Captions (Live)", "AA", True, "video"),
        Criterion("1.2.5", "Audio Description (Prerecorded)", "AA", True, "video"),
        Criterion("1.3.1", "Info and Relationships", "A"),
        Criterion("1.3.2", "Meaningful Sequence", "A", True),
        Criterion("1.3.3", "Sensory Characteristics", "A", True),
        Criterion("1.3.4", "Orientation", "AA"),
        Criterion("1.3.5", "Identify Input Purpose", "AA"),
        Criterion("1.4.1", "Use of Color", "A", True),
        Criterion("1.4.2", "Audio Control", "A"),
        Criterion("1.4.3", "Contrast (Minimum)", "AA"),
        Criterion("1.4.4", "Resize Text", "AA"),
        Criterion("1.4.5", "Images of Text", "AA", True, "picture"),
        Criterion("1.4.10", "Reflow", "AA"),
        Criterion("1.4.11", "Non-text Contrast", "AA"),
        Criterion("1.4.12", "Text Spacing", "AA"),
        Criterion("1.4.13", "Content on Hover or Focus", "AA"),
        Criterion("2.1.1", "Keyboard", "A"),
        Criterion("2.1.2", "No Keyboard Trap", "A"),
        Criterion("2.1.4", "Character Key Shortcuts", "A"),
        Criterion("2.2.1", "Timing Adjustable", "A"),
        Criterion("2.2.2", "Pause, Stop, Hide", "A"),
        Criterion("2.3.1", "Three Flashes or Below Threshold", "A"),
        Criterion("2.4.1", "Bypass Blocks", "A"),
        Criterion("2.4.2", "Page Titled", "A", True),
        Criterion("2.4.3", "Focus Order", "A", True),
        Criterion("2.4.4", "Link Purpose (In Context)", "A"),
        Criterion("2.4.5", "Multiple Ways", "AA", True),
        Criterion("2.4.6", "Headings and Labels", "AA", True),
        Criterion("2.4.7", "Focus Visible", "AA"),
        Criterion("2.4.11", "Focus Not Obscured (Minimum)", "AA"),
        Criterion("2.5.1", "Pointer Gestures", "A", True),
        Criterion("2.5.2", "Pointer Cancellation", "A"),
        Criterion("2.5.3", "Label in Name", "A"),
        Criterion("2.5.4", "Motion Actuation", "A", True),
        Criterion("2.5.7", "Dragging Movements", "AA"),
        Criterion("2.5.8", "Target Size (Minimum)", "AA"),
        Criterion("3.1.1", "Language of Page", "A"),
        Criterion("3.1.2", "Language of Parts", "AA"),
        Criterion("3.2.1", "On Focus", "A"),
        Criterion("3.2.2", "On Input", "A"),
        Criterion("3.2.3", "Consistent Navigation", "AA", True),
        Criterion("3.2.4", "Consistent Identification", "AA", True),
        Criterion("3.2.6", "Consistent Help", "A", True),
        Criterion("3.3.1", "Error Identification", "A"),
        Criterion("3.3.2", "Labels or Instructions", "A"),
        Criterion("3.3.3", "Error Suggestion", "AA", True, _FORM),
        Criterion("3.3.4", "Error Prevention (Legal, Financial, Data)", "AA", True),
        Criterion("3.3.7", "Redundant Entry", "A", True, _FORM),
        Criterion("3.3.8", "Accessible Authentication (Minimum)", "AA"),
        Criterion("4.1.2", "Name, Role, Value", "A"),
        Criterion("4.1.3", "Status Messages", "AA"),
    )
}
CHECKED_BY_AXE = (
    *("1.1.1", "1.2.2", "1.3.1", "1.3.5", "1.4.1", "1.4.2", "1.4.3", "1.4.4", "1.4.12", "2.1.1"),
    *("2.2.1", "2.2.2", "2.4.1", "2.4.2", "2.4.4", "2.5.3", "2.5.8", "3.1.1", "3.1.2", "3.3.2"),
    "4.1.2",
)
