"""What the body of an answer tells: its start, and whether it says that a write failed."""

import re
from contextlib import suppress

from cdp_driver.page.network.request import CALLS, Refusal, Request
from cdp_driver.text import decode_json

LARGEST = 1_000_000  # In bytes. A longer body is not fetched.
KEPT = 10_000  # Cut again, much shorter, once secrets are masked.
WHOLE_PAGE = r"(?i)\s*<(!doctype|html)"
PASSWORD_FIELD = r"""(?i)<input\s[^<>]*(?<![\w-])type=["']?password"""
INVALID_FIELD = r"""(?i)<(input|select|textarea)\s[^<>]*(?<![\w-])aria-invalid=["']?true"""


def is_worth_reading(request: Request) -> bool:
    """Whether its body may say why it failed, or that a write did. After a redirect, the write is the first hop."""
    fetched_page = request.kind in CALLS and request.mime_type == "text/html"
    tells = request.failed or (request.first_hop.writes and (_is_data(request) or fetched_page))
    return tells and 0 < request.received <= LARGEST


def keep_answer(request: Request, text: str) -> None:
    first, data = request.first_hop, None
    with suppress(ValueError, RecursionError):  # Many servers send JSON under another type.
        data = decode_json(text.removeprefix("\ufeff"))
    if request.failed and not request.refusal:
        request.answer = text[:KEPT]
    elif _is_data(request) or data is not None:
        first.answer, first.refusal = text[:KEPT], Refusal.JSON if _says_failed(data) else None
    elif re.search(PASSWORD_FIELD, text) and (first is not request or re.match(WHOLE_PAGE, text)):
        first.refusal = Refusal.LOGIN_PAGE  # A fragment with such a field is rather a form that changes a password.
    elif re.search(INVALID_FIELD, text):
        note_form_returned(first)


def note_form_returned(write: Request) -> None:
    """The answer to a write has invalid fields. After a redirect to another page, they belong to another form."""
    ended, came_from = (url.partition("?")[0] for url in (write.redirected_to or write.referrer, write.referrer))
    if ended == came_from:
        write.refusal = Refusal.INVALID_FIELDS


def _is_data(request: Request) -> bool:
    return request.mime_type.endswith("json") or request.mime_type == "text/plain"


def _says_failed(data: object) -> bool:
    """Only the top level counts. A batch, as of GraphQL or JSON-RPC, is a list of answers."""
    answers = data if isinstance(data, list) else [data]
    return any(
        one.get("ok") is False or one.get("success") is False or _holds_text([one.get("error"), one.get("errors")])
        for one in answers
        if isinstance(one, dict)
    )


def _holds_text(data: object) -> bool:
    """`{"name": ["required"]}` does, and `{"name": []}` does not."""
    values = [data]
    for value in values:
        if isinstance(value, str) and value.strip():
            return True
        if isinstance(value, dict):
            values += value.values()
        elif isinstance(value, list):
            values += value
    return False
