"""Store a secret, type it, and look for it where it must not be."""

import base64
import html
import json
import re
from urllib.parse import unquote, unquote_plus

from tests.support.command import do
from tests.support.site import HOST


def store(diwall, host=HOST, **keys):
    return diwall.write(f"secrets/{host}.json", keys)


def fill_secret(selector, key="password", **more):
    kind = "remplir_iframe" if "iframe_selecteur" in more else "remplir"
    return do(kind, selecteur=selector, valeur="depuis_secrets", secret_cle=key, **more)


def strings_in(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [text for item in value for text in strings_in(item)]
    return [value] if isinstance(value, str) else []


def readings(text):
    """What a reader could decode from a text. It decodes, where the product encodes, so they share no mistake."""
    found = {text}
    for _ in range(2):
        for one in list(found):
            found |= {unquote(one), unquote_plus(one), unquote_plus(one, "cp1252"), html.unescape(one)}
            found.add(one.replace('\\"', '"').replace("\\\\", "\\"))
    return found | {plain for one in found for plain in _from_base64(one)}


def _from_base64(text):
    for run in re.findall(r"[A-Za-z0-9+/_-]{8,2000}", text):
        for start in range(4):
            raw = base64.b64decode(run[start:] + "A" * (-len(run[start:]) % 4), "-_")
            yield from (raw.decode(errors="replace"), unquote_plus(raw.decode("latin-1")))


def leaks(secrets, *outputs):
    """Each text of these outputs (texts or files, of JSON lines or not) from which a secret can be read."""
    texts = set()
    for output in outputs:
        for line in (output if isinstance(output, str) else output.read_text()).split("\n"):
            try:
                texts.update(strings_in(json.loads(line)))
            except ValueError:
                texts.add(line)
    return [text[:300] for text in texts if any(secret in one for one in readings(text) for secret in secrets)]
