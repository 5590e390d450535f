"""Notice the pages that look like a firewall's block or challenge."""

import re

from cdp_driver.page.tab import Tab

NEARLY_EMPTY = 600  # Characters. A challenge says little; an article about challenges says much.
CHALLENGE_HEADERS = {"cf-mitigated": "challenge", "x-amzn-waf-action": "", "x-vercel-mitigated": "", "x-dd-b": ""}
# Phrases that address the visitor. A vendor's name, or the word captcha, is no challenge.
PHRASES = (
    r"just a moment|checking (if the site connection|your browser)[\w .]{0,40}|attention required|access denied"
    r"|(verify(ing)?|confirm|prove) (that )?you(['’]re| are) (a |not a )?(human|robot)|are you a (ro)?bot"
    r"|human verification|unusual traffic|(?<!\w )request (blocked|rejected|unsuccessful)|you have been blocked"
    r"|the requested url was rejected"
    r"|pardon our interruption|ddos[- ](guard|protection by)|(complete|solve) the (captcha|security check)"
    r"|enable javascript and cookies to continue|accès refusé|zugriff verweigert|acceso denegado"
)
# Compiled here, while the browser starts: at the look, it would hold the capture up.
CHALLENGE = re.compile(PHRASES, re.IGNORECASE)
TITLE = re.compile(rf"\W*(please )?({PHRASES}|captcha|(ro)?bot (check|verification))\W*", re.IGNORECASE)
TITLE_PARTS = re.compile(r" [|·:–—-] ")


class Firewall:
    def __init__(self) -> None:
        self.blocks: dict[str, str] = {}  # Why a document looks like a firewall's, by document.

    async def inspect(self, tab: Tab) -> str:
        """Look for a firewall in the documents seen so far. Returns the title."""
        document = tab.main.document
        seen = await tab.main.call("view.glance", NEARLY_EMPTY)
        for loader in tab.documents:
            if response := tab.network.responses.get(loader):
                if response.status in (403, 429):
                    self.blocks[loader] = f"status {response.status}"
                for name, value in CHALLENGE_HEADERS.items():
                    if name in response.headers and value in response.headers[name].lower():
                        self.blocks[loader] = f"the header {name}"
        if words := _challenge_in(seen["title"], seen["text"]):
            self.blocks.setdefault(document, f'the words "{words}"')
        elif self.blocks.get(document, "").startswith("the words"):
            del self.blocks[document]  # They gave way to the content: the page was only loading.
        return str(seen["title"])


def _challenge_in(title: str, text: str) -> str | None:
    # On a full page, the words must be what the title says, not a part of a headline.
    for part in TITLE_PARTS.split(title):
        if found := TITLE.fullmatch(part):
            return found[2]
    found = CHALLENGE.search(f"{title}\n{text}") if text else None
    return found[0] if found else None
