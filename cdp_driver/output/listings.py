"""The items of `reseau` and `console`. Their budget is counted in the result's characters, so they are worded early."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import orjson

from cdp_driver.errors import Json
from cdp_driver.page.console.transcript import Message
from cdp_driver.page.network.exchange import Exchange
from cdp_driver.page.network.traffic import LISTED_KINDS
from cdp_driver.secrets.redaction import Redactor
from cdp_driver.secrets.tokens import Tokens
from cdp_driver.text import cut

LONGEST_URL, LONGEST_BODY, LONGEST_MESSAGE = 500, 500, 1000
SEARCHED = 20_000  # So much of a body is masked before its start is taken.


class Item(NamedTuple):
    words: Json
    alarming: bool


def tokens_in(exchanges: Iterable[Exchange], messages: Iterable[Message], *, whole: bool) -> Tokens:
    """`whole`: all of each body is to be written out, and not only its start."""
    tokens = Tokens()
    for one in exchanges:
        bodies = one.request_body, None if one.is_source else one.response_body
        tokens.learn(one.url, *(body if whole else body[:SEARCHED] for body in bodies if body))
        tokens.learn_headers((*one.request_headers, *one.response_headers))
    tokens.learn(*(message.text for message in messages))
    return tokens


def list_requests(exchanges: Iterable[Exchange], redactor: Redactor, tokens: Tokens) -> list[Item]:
    def start(body: str | None) -> str | None:
        return cut(tokens.hide(redactor.text(body[:SEARCHED])), LONGEST_BODY) if body else None

    def item(exchange: Exchange) -> Item:
        words = {
            "methode": exchange.method,
            "url": cut(tokens.hide(redactor.text(exchange.url)), LONGEST_URL),
            "statut": exchange.status,
            "erreur": exchange.error,
            "en_cours": (exchange.status is None and exchange.error is None and not exchange.is_message) or None,
            "duree_ms": None if exchange.is_message else round(exchange.duration_ms),
            "corps": start(exchange.request_body),
            "reponse": start(exchange.response_body),
        }
        return Item({key: value for key, value in words.items() if value is not None}, exchange.failed)

    def is_listed(one: Exchange) -> bool:
        return one.kind in LISTED_KINDS or one.is_message or (one.failed and "/favicon.ico" not in one.url)

    return [item(one) for one in exchanges if is_listed(one)]


def list_messages(messages: Iterable[Message], redactor: Redactor, tokens: Tokens) -> list[Item]:
    return [
        Item(
            {"niveau": level, "texte": cut(tokens.hide(redactor.data(text)), LONGEST_MESSAGE)},
            level in ("warning", "error"),
        )
        for level, text in messages
    ]


def within_budget(items: Sequence[Item], budget: int) -> list[Json]:
    """Those that fit, in their order. The alarming ones get room first, from the earliest on; then the latest."""
    kept, left = [], budget - 1
    for index in sorted(range(len(items)), key=lambda n: (not items[n].alarming, n if items[n].alarming else -n)):
        size = len(orjson.dumps(items[index].words).decode()) + 1
        if size <= left:
            kept.append(index)
            left -= size
    return [items[index].words for index in sorted(kept)]
