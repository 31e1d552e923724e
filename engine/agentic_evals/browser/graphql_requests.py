"""Reading GraphQL's requests and answers, which its methods and statuses say nothing of."""

import json
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

_FIELDS = {"query", "variables", "operationName", "extensions", "id", "documentId", "doc_id"}
_REFUSALS = {"UNAUTHENTICATED", "UNAUTHORIZED", "FORBIDDEN"}
_ASKS_FOR_THE_QUERY = {"PERSISTED_QUERY_NOT_FOUND", "PersistedQueryNotFound"}


class Operation(NamedTuple):
    kind: str
    """Query, mutation or subscription, in lower case."""
    name: str
    fields: tuple[str, ...]
    """Those at its top."""


class Errors(NamedTuple):
    message: str
    is_refusal: bool


def operations_in(url: str, body: str) -> list[Operation]:
    """None unless every part of the request is GraphQL with its text."""
    sent = _json(body) if body else dict(parse_qsl(urlsplit(url).query))
    parts = sent if isinstance(sent, list) else [sent]
    operations = []
    for part in parts:
        is_graphql = isinstance(part, dict) and "query" in part and part.keys() <= _FIELDS
        if not (is_graphql and (found := _parsed(part["query"]))):
            return []
        operations += found
    return operations


def errors_in(body: bytes) -> Errors | None:
    answer = _json(body)
    for part in answer if isinstance(answer, list) else [answer]:
        errors = part.get("errors") if isinstance(part, dict) else None
        for error in errors if isinstance(errors, list) else ():
            if isinstance(error, dict) and isinstance(message := error.get("message"), str):
                extensions = error.get("extensions")
                code = str(extensions.get("code")) if isinstance(extensions, dict) else ""
                if _ASKS_FOR_THE_QUERY.isdisjoint((code, message)):
                    return Errors(message, code in _REFUSALS)
    return None


def _parsed(text: object) -> list[Operation]:
    if not (isinstance(text, str) and "{" in text):
        return []
    # It takes a sixth of a second to import, and most apps never need it.
    from graphql import FieldNode, GraphQLError, OperationDefinitionNode, parse

    try:
        definitions = parse(text, no_location=True).definitions
    except (GraphQLError, RecursionError):
        return []
    return [
        Operation(
            definition.operation.value,
            definition.name.value if definition.name else "",
            tuple(
                s.name.value
                for s in definition.selection_set.selections
                if isinstance(s, FieldNode)
            ),
        )
        for definition in definitions
        if isinstance(definition, OperationDefinitionNode)
    ]


def _json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
