"""Roles and names are those of the browser's own accessibility tree."""

import pytest

from cdp_driver.page.frame import value_of

pytestmark = pytest.mark.anyio

# Chromium's own roles, which ARIA has no word for, start with a capital. Those of controls get the nearest one.
ROLES = {"image": "img", "DisclosureTriangle": "button", "ColorWell": "button", "Date": "textbox"}
OURS = """(...elements) => elements.map((el) => el instanceof Element && dw.dom.contains(document.body, el) &&
    (el.getRootNode() === document || dw.dom.shadowOf(el.getRootNode().host) === el.getRootNode()) &&
    { role: dw.names.role(el), name: dw.names.name(el), differs: el.getAttribute("data-differs"),
      editor: dw.names.isEditor(el), markup: el.outerHTML.slice(0, 120) })"""


async def pairs(tab):
    """The browser's role and name of each element, with ours."""
    await tab.main.inspect("marks.locate", {})
    world = await tab.main.world()
    tree = await tab.session.send("Accessibility.getFullAXTree")
    nodes = [node for node in tree["nodes"] if not node["ignored"] and "backendDOMNodeId" in node]
    handles = [(await reply)["object"] for reply in [world.resolve(node["backendDOMNodeId"]) for node in nodes]]
    ours = value_of(await world.run(OURS, [{"objectId": handle["objectId"]} for handle in handles]))
    for node, own in zip(nodes, ours, strict=True):
        role = ROLES.get(node["role"]["value"], node["role"]["value"])
        if own and role[0].islower():
            yield role, " ".join(node.get("name", {}).get("value", "").split()), own


async def test_roles_and_names_are_those_of_the_accessibility_tree(desk, site):
    compared, faults = 0, []
    for page in ("names.html", "widgets.html", "editors.html", "rows.html"):
        await desk.open(site.fixture(page))
        async for role, name, own in pairs(desk.tab):
            compared += 1
            if own["editor"] and role == "generic":
                role = "textbox"
            # Where the browser has no name, the visible text stands in.
            if f"{own['role']}: {own['name']}" != (own["differs"] or f"{role}: {name or own['name']}"):
                faults.append(f"{role}: {name}, not {own['role']}: {own['name']}, for {own['markup']}")
    assert faults == []
    assert compared > 400


def test_a_shape_goes_by_the_caption_over_it(diwall, site):
    node = (
        "<g transform=translate({},20)><rect width=120 height=30 fill=wheat onclick=0 /><text x={} y=20>{}</text></g>"
    )
    url = site.page(f"<svg width=600 height=99>{node.format(0, 9, 'inject')}{node.format(200, 130, 'beside')}</svg>")
    assert [mark["texte"] for mark in diwall.shot(url, "--som").ok()["elements_som"]] == ["inject", ""]


def test_a_bare_shape_is_placed_by_the_caption_of_its_neighbour(diwall, site):
    shapes = "<rect width=20 height=30 onclick=0 /><rect x=30 width=120 height=30 fill=wheat onclick=0 />"
    node = f"<g transform=translate({{}},20)>{shapes}<text x=39 y=20>{{}}</text></g>"
    url = site.page(f"<svg width=600 height=99>{node.format(0, 'inject')}{node.format(200, 'debug')}</svg>")
    marks = diwall.shot(url, "--som").ok()["elements_som"]
    assert [mark["contexte"] for mark in marks if not mark["texte"]] == ["inject", "debug"]
