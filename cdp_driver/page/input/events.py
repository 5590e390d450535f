"""Real mouse and keyboard input. Events are sent together, and only the last reply is waited for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from cdp_driver import keyboard
from cdp_driver.browser.identity import MAC
from cdp_driver.errors import Gone
from cdp_driver.keyboard import MODIFIERS, SHIFT, Key
from cdp_driver.protocol.connection import Reply, Session

Point = tuple[float, float]

BUTTONS = {"none": 0, "left": 1, "right": 2, "middle": 4}
UNIDENTIFIED = Key("Unidentified", number=229)  # What a phone's keyboard sends for every key.
TYPED_KEYS = 64  # Of a longer text, only the end is typed key by key.


async def delivered(reply: Reply) -> None:
    """Input may close the very tab that would acknowledge it."""
    with suppress(Gone):
        await reply


def mouse(session: Session, kind: str, point: Point, button: str = "none", count: int = 0, modifiers: int = 0) -> Reply:
    held = 0 if kind == "mouseReleased" else BUTTONS[button]
    event = {"type": kind, "x": point[0], "y": point[1], "button": button, "buttons": held, "clickCount": count}
    return session.send("Input.dispatchMouseEvent", event | {"modifiers": modifiers})


def touch(session: Session, point: Point | None, modifiers: int = 0) -> Reply:
    """Put a finger down at the point or, with none, lift it."""
    points = [{"x": point[0], "y": point[1]}] if point else []
    event = {"type": "touchStart" if point else "touchEnd", "touchPoints": points, "modifiers": modifiers}
    return session.send("Input.dispatchTouchEvent", event)


def _key(session: Session, kind: str, key: Key, modifiers: int, *, private: bool = False, **more: object) -> Reply:
    event = {"type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.number}
    event |= {"modifiers": modifiers, **more}
    return session.send("Input.dispatchKeyEvent", event, secrecy="private" if private else None)


def _press_modifiers(session: Session, held: Sequence[Key]) -> int:
    """Gives the bits of those modifiers."""
    modifiers = 0
    for key in held:
        modifiers |= MODIFIERS[key.key]
        _key(session, "rawKeyDown", key, modifiers)
    return modifiers


def _release_modifiers(session: Session, held: Sequence[Key]) -> list[Reply]:
    bits = [MODIFIERS[key.key] for key in held]
    return [_key(session, "keyUp", held[place], sum(bits[:place])) for place in reversed(range(len(held)))]


@contextmanager
def holding(session: Session, held: Sequence[Key]) -> Iterator[int]:
    """The modifiers are down for the length of the block, which is given their bits."""
    try:
        yield _press_modifiers(session, held)
    finally:
        _release_modifiers(session, held)


def press(session: Session, key: Key, held: Sequence[Key] = (), *, private: bool = False) -> Reply:
    modifiers = _press_modifiers(session, held)
    text = "" if modifiers & ~SHIFT else key.text
    commands = keyboard.mac_commands(key, modifiers) if MAC else []
    with_key = modifiers | (SHIFT if key.shifted else 0)
    kind = "keyDown" if text else "rawKeyDown"
    own = MODIFIERS.get(key.key, 0)  # The keydown of Shift already has `shiftKey` set.
    _key(session, kind, key, with_key | own, private=private, text=text, commands=commands)
    replies = [_key(session, "keyUp", key, with_key, private=private), *_release_modifiers(session, held)]
    return replies[-1]


def _insert(session: Session, text: str, *, private: bool) -> Reply:
    return session.send("Input.insertText", {"text": text}, secrecy="private" if private else None)


def insert_text(session: Session, text: str, *, private: bool = False) -> Reply:
    """The whole text in one input, between a key's press and its release, as a phone's keyboard enters a word."""
    last = keyboard.key_of(text[-1])
    _key(session, "rawKeyDown", UNIDENTIFIED, 0)
    _insert(session, text, private=private)
    return _key(session, "keyUp", last if last.code else UNIDENTIFIED, 0, private=private)


def type_text(session: Session, text: str, *, keys: int = TYPED_KEYS, private: bool = False) -> Reply:
    """The last `keys` characters are key presses. Line breaks never are: Enter could send a form."""
    tail = len(text)
    while tail > max(0, len(text) - keys) and text[tail - 1].isprintable() and text[tail - 1] <= "\uffff":
        tail -= 1
    replies = [_insert(session, text[:tail], private=private)] if tail else []
    replies += [press(session, keyboard.key_of(character), private=private) for character in text[tail:]]
    return replies[-1]
