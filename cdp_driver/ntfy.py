"""A client for ntfy: ask a person for a code, or send an alert. No message here quotes a topic, which is a secret."""

import re
import secrets
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager

import httpx
import orjson
import socksio
import trio

from cdp_driver.errors import Code, Failure, Json

ANSWER_SECONDS = 10
TOPIC = r"[-_A-Za-z0-9]{1,64}"
LABEL_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # With no vowel, a label spells no word.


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
    async with _client(topic_url) as client:
        await _publish(client, topic_url, line)


class Question:
    """One call's request for a code, among the messages of a topic that other calls may use too.

    A code alone is taken only while no other request is open. Else it must follow the request's label: `KXM 123456`.
    """

    def __init__(self, host: str, seconds: float) -> None:
        self._host, self._seconds = host, seconds
        self.label = "".join(secrets.choice(LABEL_LETTERS) for _ in range(3))
        self.rivals: set[str] = set()  # The labels of the other open requests.

    @property
    def text(self) -> str:
        start = f"[{self.label}] {self._host} asks for a code."
        if self.rivals:
            return f"{start} Other requests are open too, so post {self.label}, a space and the code."
        return f"{start} Post the code alone on this topic within {self._seconds:g} s."

    def meets_rival(self, message: str) -> bool:
        """Whether it is another call's request, not seen before."""
        request = re.match(r"\[([A-Z]{3})\] \S+ asks for a code", message)
        if not request or request[1] in (self.label, *self.rivals):
            return False
        self.rivals.add(request[1])
        return True

    def answer_in(self, message: str) -> str | None:
        label, _, rest = message.strip().partition(" ")
        if label.upper() == self.label:
            return code_in(rest)
        if label.upper() in self.rivals and code_in(rest):
            self.rivals.remove(label.upper())
            return None
        return None if self.rivals else code_in(message)


async def ask_for_code(server_url: str, topic: str, host: str, seconds: float) -> str:
    """Listen first, then ask: only what the server delivers after that very request can be the answer."""
    if not re.fullmatch(TOPIC, topic):
        raise Failure(Code.SECRET_MISSING, "The secret ntfy_topic must be 1 to 64 letters, digits, - and _.")
    server, question = checked_url(server_url), Question(host, seconds)
    url = server.copy_with(path=f"{server.path.rstrip('/')}/{topic}")
    async with _client(url) as client, aclosing(_listen(client, url)) as events:
        with _answering(url):
            await anext(events)
        own, asked, passed_over = await _publish(client, url, question.text), False, 0
        with trio.move_on_after(seconds), _reaching(url):
            async for event in events:
                message = str(event.get("message", ""))
                if question.meets_rival(message):
                    # Asked again: the person needs the label now, and the later call has not seen this request.
                    await _publish(client, url, question.text)
                elif asked and message:
                    if code := question.answer_in(message):
                        return code
                    passed_over += not message.startswith("[")
                asked |= event.get("id") == own
    wanted = f"{question.label} 123456, as another call waited too" if question.rivals else "123456"
    others = f" {passed_over} message(s) were not of the form {wanted}." if passed_over else ""
    raise Failure(Code.TIMED_OUT, f"Nobody posted a code on the ntfy topic within {seconds:g} s.{others}")


def code_in(message: str) -> str | None:
    """Digits, which may be in groups, or one word with a digit. Talk, and other calls' requests, are no code."""
    if re.fullmatch(r"[0-9]{4,12}", digits := re.sub(r"[\s-]", "", message)):
        return digits
    return word if re.fullmatch(r"(?=.*[0-9])[A-Za-z0-9-]{4,16}", word := message.strip()) else None


def _client(url: httpx.URL) -> httpx.AsyncClient:
    try:
        return httpx.AsyncClient(timeout=None)
    except (ValueError, OSError, httpx.InvalidURL):  # The error would quote a proxy's login.
        settings = "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY, NO_PROXY or SSL_CERT_FILE"
        raise _unusable(url, f"cannot be reached: {settings} has a value that cannot be used") from None


async def _publish(client: httpx.AsyncClient, url: httpx.URL, text: str) -> object:
    """Gives the message's id."""
    with _answering(url):
        response = await client.post(url, content=text, headers={"Title": "Diwall"})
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
    except (httpx.HTTPError, socksio.SOCKSError) as error:
        raise _unusable(url, f"cannot be reached ({str(error) or type(error).__name__})") from None
    except ValueError:
        raise _unusable(url, "does not answer as ntfy does") from None


def _unusable(url: httpx.URL, fault: str) -> Failure:
    return Failure(Code.NO_NTFY, f"The ntfy server at {url.netloc.decode()} {fault}.")
