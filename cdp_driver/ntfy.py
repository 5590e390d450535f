"""A client for ntfy: ask a person for a code, or send an alert. No message here quotes a topic, which is a secret."""

import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager

import httpx
import orjson
import trio

from cdp_driver.errors import Code, Failure, Json

ANSWER_SECONDS = 10
TOPIC = r"[-_A-Za-z0-9]{1,64}"


def checked_url(given: str, source: str = "The ntfy server") -> httpx.URL:
    """A login in it is sent as basic credentials."""
    try:
        url = httpx.URL(given.strip())
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 65536:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise Failure(Code.BAD_USAGE, f"{source} must be an http or https URL.")


async def alert(topic_url: httpx.URL, line: str) -> None:
    async with httpx.AsyncClient(timeout=None) as client:
        await _publish(client, topic_url, line)


async def ask_for_code(server_url: str, topic: str, request: str, seconds: float) -> str:
    """Listen first, then post `request`: only what the server delivers after that very message can be the answer."""
    if not re.fullmatch(TOPIC, topic):
        raise Failure(Code.SECRET_MISSING, "The secret ntfy_topic must be 1 to 64 letters, digits, - and _.")
    server = checked_url(server_url)
    url = server.copy_with(path=f"{server.path.rstrip('/')}/{topic}")
    async with httpx.AsyncClient(timeout=None) as client, aclosing(_listen(client, url)) as events:
        with _answering(url):
            await anext(events)
        own, asked, passed_over = await _publish(client, url, request), False, 0
        with trio.move_on_after(seconds), _reaching(url):
            async for event in events:
                if asked and event.get("event") == "message":
                    if code := code_in(str(event.get("message"))):
                        return code
                    passed_over += 1
                asked |= event.get("id") == own
    others = f" {passed_over} message(s) were not a code alone, such as 123456." if passed_over else ""
    raise Failure(Code.TIMED_OUT, f"Nobody posted a code on the ntfy topic within {seconds:g} s.{others}")


def code_in(message: str) -> str | None:
    """Digits, which may be in groups, or one word with a digit. Talk, and other calls' requests, are no code."""
    if re.fullmatch(r"[0-9]{4,12}", digits := re.sub(r"[\s-]", "", message)):
        return digits
    return word if re.fullmatch(r"(?=.*[0-9])[A-Za-z0-9-]{4,16}", word := message.strip()) else None


async def _publish(client: httpx.AsyncClient, url: httpx.URL, text: str) -> object:
    """Gives the message's id."""
    with _answering(url):
        response = await client.post(url, content=text.encode(errors="replace"), headers={"Title": "Diwall"})
        return _event(response.raise_for_status().text)["id"]


async def _listen(client: httpx.AsyncClient, url: httpx.URL) -> AsyncGenerator[Json, None]:
    """The first event says that the subscription is open."""
    async with client.stream("GET", url.copy_with(path=f"{url.path}/json")) as response:
        async for line in response.raise_for_status().aiter_lines():
            yield _event(line)
    raise _unusable(url, "closed the connection")


def _event(line: str) -> Json:
    event = orjson.loads(line)
    if not isinstance(event, dict) or "id" not in event:
        raise ValueError
    return event


@contextmanager
def _answering(url: httpx.URL) -> Iterator[None]:
    with trio.move_on_after(ANSWER_SECONDS) as scope, _reaching(url):
        yield
    if scope.cancelled_caught:
        raise _unusable(url, f"did not answer within {ANSWER_SECONDS} s")


@contextmanager
def _reaching(url: httpx.URL) -> Iterator[None]:
    try:
        yield
    except httpx.HTTPStatusError as error:
        raise _unusable(url, f"answered with the status {error.response.status_code}") from None
    except httpx.HTTPError as error:
        raise _unusable(url, f"cannot be reached ({error or type(error).__name__})") from None
    except ValueError:
        raise _unusable(url, "does not answer as ntfy does") from None


def _unusable(url: httpx.URL, fault: str) -> Failure:
    return Failure(Code.NO_NTFY, f"The ntfy server at {url.netloc.decode()} {fault}.")
