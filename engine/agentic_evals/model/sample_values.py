"""What to type into a field: something that it should accept, or something that it should not."""

from agentic_evals.model.dom import Element
from agentic_evals.model.words import phrases

_BY_TYPE = {
    "email": "ada@example.com",
    "tel": "2025550123",
    "url": "https://example.com",
    "password": "Tr1cky-Example!9",
    "number": "12",
    "date": "2040-01-15",
    "datetime-local": "2040-01-15T10:30",
    "month": "2040-01",
    "week": "2040-W03",
    "time": "10:30",
    "textarea": "This is a sample message, which was never sent.",
}
_BY_LABEL = {
    "asks_email": _BY_TYPE["email"],
    "asks_cc_number": "4242424242424242",
    "asks_cc_code": "123",
    "asks_cc_expiry": "12/40",
    "asks_tel": _BY_TYPE["tel"],
    "asks_postal_code": "12345",
    "asks_url": _BY_TYPE["url"],
    "asks_number": _BY_TYPE["number"],
    "asks_username": "adaexample",
    "asks_street_address": "12 Example Street",
}
_NAME = "Ada Example"
_BIRTHDAY = "1990-01-15"
_WRONG = "not valid"
TELLING_VALUES = (_NAME, *(_BY_TYPE[kind] for kind in ("email", "tel", "password", "textarea")))


def plausible_values(field: Element, label: str) -> list[str]:
    """The likeliest first. The others are for a field whose pattern refuses it."""
    attributes = field.attributes
    if _type_of(field) == "number":
        return list(filter(None, ["12", attributes.get("min"), attributes.get("max"), "1"]))
    if _type_of(field) == "date":
        is_birthday = phrases("asks_bday", field).search(label)
        dates = [
            _BIRTHDAY if is_birthday else _BY_TYPE["date"],
            *map(attributes.get, ("min", "max")),
        ]
        return list(filter(None, dates))
    value = _typed_value(field, label) or _NAME
    least, most = (attributes.get(name, "") for name in ("minlength", "maxlength"))
    if least.isdecimal():
        value = value.ljust(min(int(least), 1000), value[-1])
    if most.isdecimal():
        value = value[: int(most)].strip()
    return [value, "Example", "example", "12345", "123456", "1234", "AB1 2CD", "ABC123"]


def wrong_value(field: Element, label: str) -> str | None:
    """None if any text might do."""
    kind = _type_of(field)
    if kind == "password":
        return "a"
    if kind == "number":
        return "-1"
    has_format = _typed_value(field, label) or "pattern" in field.attributes
    return _WRONG if has_format and kind in ("text", "email", "tel", "url") else None


def _type_of(field: Element) -> str:
    return field.attributes.get("type", "text").lower() if field.tag == "input" else field.tag


def _typed_value(field: Element, label: str) -> str | None:
    if value := _BY_TYPE.get(_type_of(field)):
        return value
    named = (value for name, value in _BY_LABEL.items() if phrases(name, field).search(label))
    is_numeric = field.attributes.get("inputmode") in ("numeric", "decimal")
    return next(named, _BY_TYPE["number"] if is_numeric else None)
