import json

import pytest

from cdp_driver.actions.runtime.numbers import Numbers
from cdp_driver.page.frame import value_of
from cdp_driver.page.navigate import go_to, until
from cdp_driver.run.standalone import own_browser
from som import following
from som.numbering import Lost, resolve
from som.rule import Cause
from som.sightings import aim_at
from som.stored import is_sound


class Desk:
    """One browser for many numberings: a call of the command would end at its first lost number."""

    def __init__(self, tab):
        self.tab, self.numbers = tab, Numbers()
        self.numbers.wanted = True

    async def open(self, url):
        await go_to(self.tab, url, 60)
        await until(self.tab, lambda: "load" in self.tab.reached)

    async def run(self, function, *arguments, own=False):
        world = await self.tab.main.world() if own else self.tab.main.page_world
        return value_of(await world.run(function, [{"value": value} for value in arguments]))

    async def look(self):
        """The `truth` attribute of each numbered control, by number."""
        found = await self.numbers.renew(self.tab, None)
        return dict(zip(found.numbered(), await self.truths([mark.key for mark in found.marks]), strict=True))

    @property
    def numbering(self):
        return self.numbers.reference(self.tab).numbering

    async def draw(self, markup, manner="rebuild"):
        """On the page rows.html."""
        await self.run("(markup, manner) => draw(markup, manner)", markup, manner)

    async def begin(self, markup):
        """A page that no look has seen, without the cost of a new document."""
        await self.draw(markup)
        lasting, self.numbers.lasting = self.numbers.lasting, False
        truths = await self.look()
        self.numbers.lasting = lasting
        return truths

    async def step(self, number, kind, markup, manner="reuse", *, wrote=False):
        """An entry or a click on a number, to which the page answers with this markup."""
        found = await resolve(self.tab, self.numbering, number)
        aim = await aim_at(found.node.frame, found.node.key)
        held = await following.before(self.tab, self.numbering, list(self.numbering.seen), aim)
        await self.draw(markup, manner)
        holding = await following.after(self.tab, self.numbering, held, aim, Cause(kind, wrote))
        if kind == "click":
            following.blame_click(self.numbering, holding)

    def resume(self, *, marked=False):
        """As the next call would: nothing is left but the digests."""
        exported = json.loads(json.dumps(self.numbers.export(self.tab)))
        assert is_sound(exported)
        self.numbers.inherit(self.tab, exported, marked=marked)

    async def reach(self, number):
        """The `truth` of the element that the number leads to, or None if it fails."""
        return (await self.use(number))[0]

    async def use(self, number):
        """The same, and whether the caller would get a reason."""
        found = await resolve(self.tab, self.numbering, number)
        return (
            (None, False) if isinstance(found, Lost) else ((await self.truths([found.node.key]))[0], bool(found.untold))
        )

    async def truths(self, keys):
        return await self.run("(keys) => keys.map((key) => dw.dom.element(key).getAttribute('truth'))", keys, own=True)


@pytest.fixture
async def desk():
    async with own_browser() as chromium:
        yield Desk((await chromium.first_window()).tab)
