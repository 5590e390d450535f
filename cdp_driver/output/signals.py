"""Signals, never verdicts: what the page suggests about where a call stands, and `etat`, which sums them up."""

import re

from cdp_driver.errors import Json
from cdp_driver.page.tab import Tab

NEARLY_EMPTY = 600  # Characters. A challenge says little; an article about challenges says much.
CHALLENGE_HEADERS = {"cf-mitigated": "challenge", "x-amzn-waf-action": "", "x-vercel-mitigated": "", "x-dd-b": ""}
# Phrases that address the visitor. A vendor's name, or the word captcha, is no challenge.
CHALLENGE = (
    r"just a moment|checking (if the site connection|your browser)[\w .]{0,40}|attention required|access denied"
    r"|(verify(ing)?|confirm|prove) (that )?you(['’]re| are) (a |not a )?(human|robot)|are you a (ro)?bot"
    r"|human verification|unusual traffic|(?<!\w )request (blocked|rejected|unsuccessful)|you have been blocked"
    r"|the requested url was rejected"
    r"|pardon our interruption|ddos[- ](guard|protection by)|(complete|solve) the (captcha|security check)"
    r"|enable javascript and cookies to continue|accès refusé|zugriff verweigert|acceso denegado"
)
TITLE = rf"\W*(please )?({CHALLENGE}|captcha|(ro)?bot (check|verification))\W*"


class Signals:
    def __init__(self, *, ignore_waf: bool) -> None:
        self.compass: Json = {}
        self.blocks: dict[str, str] = {}  # Why a document looks like a firewall's, by document.
        self._flags: dict[str, str] = {}  # The signals that make the page unready, each with its reason.
        self.reasons: list[str] = []
        self._ignore_waf = ignore_waf

    async def glance(self, tab: Tab) -> str:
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

    def raise_flag(self, key: str, value: object, reason: str) -> None:
        self.compass[key] = value
        self._flags[key] = reason

    def clear_flag(self, key: str, value: object) -> None:
        self.compass[key] = value
        self._flags.pop(key, None)

    def check_response(self, tab: Tab) -> None:
        if not (response := tab.response) or response.status < 400:
            return
        if "www-authenticate" in response.headers and response.status == 401:
            reason = "The server asks for HTTP credentials, and got none that it accepts (see --http-credentials)."
            self.raise_flag("http_auth_requise", True, reason)
        elif response.status == 407:
            reason = "The proxy asks for a login, and got none that it accepts (--proxy http://USER:PASSWORD@HOST)."
            self.raise_flag("http_auth_requise", True, reason)
        elif tab.main.document not in self.blocks:
            self.reasons.append(f"The server answered with status {response.status}.")

    def state(self, *, failed: bool) -> Json:
        blocking, reasons = list(self._flags.values()), list(dict.fromkeys(self.reasons))
        if self.blocks:
            reason = f"{len(self.blocks)} page(s) looked like a firewall's block, by {[*self.blocks.values()][-1]}."
            (reasons if self._ignore_waf else blocking).append(reason)
        confidence = "faible" if blocking else "modere" if reasons or failed else "eleve"
        return {"pret_a_agir": not blocking, "niveau_confiance": confidence, "raisons": blocking + reasons}


def _challenge_in(title: str, text: str) -> str | None:
    # On a full page, the words must be what the title says, not a part of a headline.
    for part in re.split(r" [|·:–—-] ", title):
        if found := re.fullmatch(TITLE, part, re.IGNORECASE):
            return found[2]
    found = re.search(CHALLENGE, f"{title}\n{text}", re.IGNORECASE) if text else None
    return found[0] if found else None
