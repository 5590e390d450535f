/**
 * A control in the words of its mark. What is null may be anything.
 * @typedef {{role: string | null, name: string | null, context: string | null, exact?: boolean}} Wording
 */

// The controls of a document that a wording fits, in view or not.
dw.search = (() => {
  const { contains, element, fleeting, hold, styleOf } = dw.dom;
  const { belongs, box, hitAt, pageBox, rectsOf, spots, union, viewport } = dw.reach;
  const { describedBy } = dw.names;
  const { isWhole, likenessTo, normal } = dw.phrases;
  const LISTED = 10;
  const LONGEST = 80;
  const MANY_FITS = 50;
  const NOWHERE = box(0, 0, 0, 0);
  const TEXT = "#text"; // In place of a role: plain text is meant, and no control.

  /** @typedef {{el: Element, boxed: boolean, frame?: string, inert?: boolean}} Control */

  /** @type {(el: Element) => string} */
  const nameOf = fleeting((/** @type {Element} */ el) => normal(dw.names.nameOf(el)));

  /** Its role, or the word that `som_texte` has in place of it: an input's type, a plain element's tag. @param {Element} el @param {string} word */
  function hasRole(el, word) {
    const subject = describedBy(el);
    const role = dw.roles.role(subject);
    return (
      word === role ||
      word === (role === "generic" ? el.localName.toLowerCase() : subject.localName === "input" && subject.type)
    );
  }

  /** A style may draw "Save" as "SAVE", and both are its name. @param {Element} el @param {string} wanted */
  function hasName(el, wanted) {
    if (isWhole(nameOf(el), wanted)) return true;
    if (!isWhole(nameOf(el).toUpperCase(), wanted.toUpperCase())) return false;
    const sources = [el, ...el.querySelectorAll("*"), ...dw.dom.labelsOf(el)];
    return sources.some((source) => styleOf(source).textTransform !== "none");
  }

  /** @param {Wording} wording */
  function testsOf({ role, name, context, exact = false }) {
    const wanted = name === null ? null : normal(name);
    const phrases = dw.titles.phrasesOf(context ?? "");
    /** @param {Element} el */
    const isCalled = (el) => wanted === null || hasName(el, wanted) || dw.aliases.fits(el, nameOf(el), wanted);
    return {
      /** @param {Element} el */
      called: (el) => (role === null || hasRole(el, role.toLowerCase())) && isCalled(el),
      /** @param {Element} el */
      placed: (el) => dw.titles.fit(el, phrases, exact),
    };
  }

  /** @param {Element} el */
  const isHit = (el) => [...spots(el, viewport())].some(([x, y]) => belongs(el, hitAt(x, y)));

  /** Whether it is in sight, or scrolling can bring it there. @param {Control} control @param {object} era */
  function canBeSeen(control, era) {
    const rects = rectsOf(control.el);
    if (!rects.length) return false;
    const rect = union(rects);
    if (rect.right - rect.left <= 2 && rect.bottom - rect.top <= 2) return false;
    return dw.marks.liesOutside(control, rect, NOWHERE, pageBox(), era) || isHit(control.el);
  }

  /** @param {Control} control */
  const isBehind = ({ el, inert }) => Boolean(inert) || dw.modals.isBehind(el);

  /** A menu item around a link of the same name is one thing to a person: a click on it lands on the link. @param {Control[]} fitting */
  function withoutWrappers(fitting) {
    return fitting.filter(({ el }, index) => {
      const inner = fitting[index + 1]?.el;
      if (!inner || !contains(el, inner) || nameOf(el) !== nameOf(inner)) return true;
      const [around, { left, top, right, bottom }] = [union(rectsOf(el)), union(rectsOf(inner))];
      const [x, y] = [(around.left + around.right) / 2, (around.top + around.bottom) / 2];
      return x < left || x > right || y < top || y > bottom;
    });
  }

  /** Those for which a look would print this very context. A context that repeats the name is not printed. @param {Element[]} all @param {Wording} wording */
  function listedSo(all, { context, exact }) {
    if (all.length < 2 || exact) return new Set();
    const reads = (/** @type {Element} */ el, /** @type {string} */ text) =>
      context === null ? normal(text) === nameOf(el) : isWhole(normal(text), normal(context));
    const likely = (context === null ? all.slice(0, MANY_FITS) : all).filter((el) =>
      dw.context.waysOf(el).some((text) => reads(el, text)),
    );
    const compared = likely.length ? [...new Set([...likely, ...all.slice(0, MANY_FITS)])] : [];
    const contexts = dw.context.listed(compared);
    return new Set(compared.filter((el, n) => reads(el, contexts[n])));
  }

  /** The controls that fit, each with its flaws, the gravest first. Those with the least are meant. @param {Control[]} controls @param {Wording} wording @param {object} era */
  function fitting(controls, wording, era) {
    const { called, placed } = testsOf(wording);
    const fits = controls.filter((control) => called(control.el) && placed(control.el) && canBeSeen(control, era));
    const all = wording.role === null ? withoutWrappers(fits) : fits;
    const elements = all.map(({ el }) => el);
    const listed = listedSo(elements, wording);
    const addresses = new Set(elements.map((el) => el.matches(dw.rows.LINKS) && el.getAttribute("href")));
    const leadToOnePlace = addresses.size === 1 && !addresses.has(false);
    const isCut = Boolean(wording.name?.includes("…"));
    return all.map((control, index) => {
      const { el } = control;
      const mentioned = placed(el) === "mention" && !listed.has(el);
      // "Open…" may be a whole name. In view, a shortened name of another control would not have been printed so.
      const isLiteral = isCut && nameOf(el) === normal(wording.name ?? "") && isHit(el);
      // Of controls that no words tell apart, a look has printed the one in view.
      const wasPrinted = ((listed.has(el) || leadToOnePlace) && isHit(el)) || (isCut && dw.marks.numberOf(el));
      // A row that can be clicked begins with the name of its own link.
      const holdsAnother = isCut && index + 1 < all.length && contains(el, elements[index + 1]);
      const isNamed = wording.name === null && nameOf(el) !== "";
      const isAlias = wording.name !== null && !hasName(el, normal(wording.name));
      const flaws = [
        isBehind(control),
        !isLiteral,
        isAlias,
        !listed.has(el),
        mentioned,
        placed(el) === "place",
        isNamed,
        holdsAnother,
        !wasPrinted,
      ];
      return { key: hold(el), mentioned, flaws: flaws.map(Number).join("") };
    });
  }

  /** The elements that show the name as one whole text, for a step that needs no control. @param {Wording} wording @param {object} era */
  function showing(wording, era) {
    const [wanted, { placed }] = [normal(wording.name ?? ""), testsOf(wording)];
    const isBlock = (/** @type {Element} */ el) => styleOf(el).display !== "inline";
    /** @type {Set<Element>} */
    const blocks = new Set();
    dw.dom.eachText(document.documentElement, (/** @type {Text} */ node) => {
      const text = normal(node.data);
      if (text && (wanted.startsWith(text) || isWhole(text, wanted)))
        blocks.add(dw.dom.closest(dw.dom.parentOf(node), isBlock));
    });
    /** @type {RecordPiece[]} A text may go on in the next node: "Order 10<b>42</b>" is not "Order 10". */
    const pieces = dw.pieces.read([...blocks], () => false);
    const holders = new Set(pieces.filter(({ text }) => isWhole(normal(text), wanted)).map(({ source }) => source));
    return [...holders]
      .filter((el) => placed(el) && canBeSeen({ el, boxed: true }, era))
      .map((el) => ({ key: hold(el), mentioned: false, flaws: `${Number(dw.modals.isBehind(el))}` }));
  }

  /** What a modal has made inert is looked at too, so that it can be said to be covered, not gone. */
  function survey() {
    const barred = dw.controls.roots().some((/** @type {ParentNode} */ root) => root.querySelector(":modal, [inert]"));
    /** @type {Control[]} */
    const all = barred ? dw.controls.find(viewport(), null, { inert: true }) : [];
    /** @type {Control[]} Last, so that twins are counted among the same controls as at a look. */
    const found = dw.controls.find(viewport());
    const live = new Set(found.map(({ el }) => el));
    return [...found, ...all.filter(({ el }) => !live.has(el)).map((control) => ({ ...control, inert: true }))];
  }

  /** For each wording, the controls that it fits; and the frames, in which there may be more. @param {Wording[]} wordings */
  function find(wordings) {
    const [all, era] = [survey(), {}];
    const controls = all.filter(({ frame }) => !frame);
    const frames = all.filter((control) => control.frame && canBeSeen(control, era));
    return {
      fits: wordings.map((wording) =>
        wording.role === TEXT ? showing(wording, era) : fitting(controls, wording, era),
      ),
      frames: frames.map((control) => ({ id: control.frame, behind: isBehind(control) })),
    };
  }

  /** @param {number[]} keys */
  function describe(keys) {
    const contexts = dw.context.tell(keys);
    return keys.map((key, index) => {
      const facts = dw.names.describe(element(key));
      return { ...facts, context: contexts[index] === facts.name ? undefined : contexts[index] };
    });
  }

  /** The controls that come closest to a wording that fits none, each with how close. @param {Wording} wording */
  function nearest(wording) {
    const era = {};
    const [likeName, likeContext] = [likenessTo(wording.name ?? ""), likenessTo(wording.context ?? "")];
    const { called } = testsOf(wording);
    /** @param {Element} el */
    const closeness = (el) => {
      if (!called(el)) return wording.name === null ? 0 : likeName(nameOf(el));
      return 1 + Math.max(0, ...dw.context.waysOf(el).map(likeContext));
    };
    const ranked = survey()
      .filter(({ frame }) => !frame)
      .map((control) => ({ control, closeness: closeness(control.el) }))
      .sort((a, b) => b.closeness - a.closeness);
    const closest = [];
    for (const one of ranked) if (closest.length < LISTED && canBeSeen(one.control, era)) closest.push(one);
    const described = describe(closest.map(({ control }) => hold(control.el)));
    return closest.map(({ closeness }, index) => ({ closeness, facts: described[index] }));
  }

  /** How many controls fit, though neither the viewport nor a scroll shows them. @param {Wording} wording */
  function countCutOff(wording) {
    const [{ called, placed }, era] = [testsOf(wording), {}];
    return survey().filter((one) => !one.frame && called(one.el) && placed(one.el) && !canBeSeen(one, era)).length;
  }

  /** Whether the wording fits this element as it now stands, whatever else it fits. @param {number} key @param {Wording} wording */
  function fits(key, wording) {
    const { called, placed } = testsOf(wording);
    return called(element(key)) && placed(element(key)) !== null;
  }

  /** @param {string} text */
  const shortened = (text) => ([...text].length > LONGEST ? `${[...text].slice(0, LONGEST - 1).join("")}…` : text);

  /** The wordings that fit the control to which an element belongs, the best first. @param {number} key */
  function offer(key) {
    const controls = new Set(survey().map(({ el }) => el));
    const el = [element(key), dw.surfaces.surfaceOf(element(key))].find((one) => controls.has(one));
    if (!el) return { key, wordings: [] };
    const [name, role] = [nameOf(el), dw.roles.role(describedBy(el))];
    const wordings = dw.titles.choicesOf(el).flatMap(({ texts, exact }) =>
      [shortened, (/** @type {string} */ text) => text].flatMap((spell) => {
        const context = dw.context.joined(...texts.map(spell)) || null;
        const roles = name ? [null, role] : context ? [role] : [];
        // The texts are given whole too: one that is cut may hold the start of a secret.
        return roles.map((role) => ({ wording: { name: spell(name), role, context, exact }, texts: [name, ...texts] }));
      }),
    );
    return { key: hold(el), wordings: [...new Map(wordings.map((one) => [JSON.stringify(one), one])).values()] };
  }

  /** Whether the wording still gives this element, and no other of its document. @param {number} key @param {Wording} wording */
  function gives(key, wording) {
    if (!element(key).isConnected || !fits(key, wording)) return false;
    const all = find([wording]).fits[0] ?? [];
    const own = all.find((one) => one.key === key);
    return own !== undefined && all.every((one) => one === own || one.flaws > own.flaws);
  }

  /** The records that hide a control with this wording, or that its context names: the pointer may make one show. @param {Wording} wording @returns {number[]} */
  function hiding(wording) {
    const { placed } = testsOf(wording);
    const isCalled = (/** @type {Element} */ el) =>
      wording.name === null || isWhole(normal(dw.rows.labelOf(el).split("\n")[1]), normal(wording.name));
    const shown = new Set(dw.controls.all().filter(dw.dom.isShown));
    const all = dw.pieces.findAll("*");
    const hidden = all.filter((el) => dw.controls.isControl(el) && !shown.has(el) && isCalled(el));
    const holders = hidden.flatMap((el) =>
      /title|place/.test(placed(el) ?? "") ? dw.context.rowsOf(el).slice(0, 1) : [],
    );
    const rows = new Set(holders.map(({ row }) => row.element).filter(dw.dom.isShown));
    if (rows.size || !wording.context) return [...rows].map(hold);
    // A script may make the control only once the pointer is there.
    const titled = all.filter((el) => dw.titles.isTitleOfRow(el, wording.context ?? "") && dw.dom.isShown(el));
    return titled.filter((el) => !titled.some((inner) => inner !== el && contains(el, inner))).map(hold);
  }

  return { countCutOff, describe, find, fits, gives, hiding, nearest, offer };
})();
