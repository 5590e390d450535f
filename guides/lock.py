"""The guide for models, and its version. `python -m guides.lock` writes the version anew after an edit."""

import os
import re

FOLDER = os.path.join(os.path.dirname(__file__), "agent")
ENTRY = "guide"
EDITION = "1.0"
NOTICE = re.compile(r"<!-- notice-version: (\S+) -->")
# Released versions that still pass. One leaves this list when something that it says stops being true.
EARLIER: tuple[str, ...] = ("1.0-87b5",)


def pages() -> list[str]:
    return sorted(name.removesuffix(".md") for name in os.listdir(FOLDER) if name.endswith(".md"))


def read(page: str) -> str:
    with open(os.path.join(FOLDER, f"{page}.md"), encoding="utf-8") as file:
        return file.read()


def current_version() -> str:
    found = NOTICE.search(read(ENTRY))
    assert found, "the guide has no notice-version"
    return found[1]


def due_version() -> str:
    """The version that the text of all the pages calls for."""
    from hashlib import sha256

    text = "\0".join(NOTICE.sub("", read(page)) for page in pages())
    return f"{EDITION}-{sha256(text.encode()).hexdigest()[:4]}"


if __name__ == "__main__":
    stamped = NOTICE.sub(f"<!-- notice-version: {due_version()} -->", read(ENTRY))
    with open(os.path.join(FOLDER, f"{ENTRY}.md"), "w", encoding="utf-8") as entry:
        entry.write(stamped)
