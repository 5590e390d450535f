// What the caller has typed, ticked, picked, selected or uploaded since the look.
dw.entries = (() => {
  const { closest, contains, focused, matches } = dw.dom;
  const { checked, isEditor, name } = dw.names;
  const CHOICES = "[role=option], [role=radio], [role=checkbox], [role=switch], [role=menuitemradio]";
  /** @type {Map<Element, {kind: "typed" | "picked" | "ticked", slot: string, text: string}>} */
  let entered = new Map();
  const SELECTABLE = "[aria-selected], tr, li, [role=option], [role=row], [role=tab], [role=treeitem]";
  /** @type {Set<string>} The first text of each item that got a click or a key. */
  const selected = new Set();
  /** @type {Element | null} */
  let target = null;

  /** @param {Event} event */
  function note(event) {
    const [origin] = event.composedPath();
    // Lists, dates and secrets are set by script. Any other such event is the page's own.
    const scripted = target && (contains(target, origin) || dw.names.subjectOf(target) === origin);
    if (!(origin instanceof Element) || !(event.isTrusted || scripted)) return;
    for (let node = origin; node && event.type !== "input"; node = dw.dom.parentOf(node)) {
      if (matches(node, SELECTABLE)) selected.add(dw.dom.squeeze(dw.pieces.firstText(node)?.data ?? ""));
    }
    if (event.type === "click") {
      const choice = closest(origin, (/** @type {Element} */ el) => matches(el, CHOICES));
      if (choice)
        entered.set(choice, {
          kind: checked(choice) === undefined ? "picked" : "ticked",
          slot: checked(choice) === undefined ? "" : dw.pieces.slotOf(choice),
          text: name(choice),
        });
      return;
    }
    // The event of a field in a closed shadow root seems to come from its host.
    const field = dw.dom.shadowOf(origin) ? focused() : origin;
    // An editor may keep the browser from firing `input`, so its keys count too.
    if (!field || !(isEditor(field) || (event.type === "input" && dw.names.isField(field)))) return;
    const slot = dw.pieces.slotOf(field);
    if (checked(field) !== undefined) entered.set(field, { kind: "ticked", slot, text: slot });
    else
      entered.set(field, {
        kind: field.localName === "select" ? "picked" : "typed",
        slot,
        text: dw.pieces.fieldValue(field),
      });
  }
  for (const type of ["input", "keyup", "click"]) addEventListener(type, note, true);

  return {
    all: () => [
      ...[...entered.values()].map(({ kind, slot, text }) => [kind, slot, text]),
      ...[...selected].map((text) => ["selected", "", text]),
    ],
    /** @param {Element} el */
    expect(el) {
      target = el;
    },
    forget() {
      entered = new Map();
      selected.clear();
    },
  };
})();
