// Where a control is, in words: a mark's `contexte`, and the texts in which that of a `cible` is sought.
// Each phrase depends on the document alone, not on what is in view, so whatever a look prints can be found again.
dw.context = (() => {
  const { contains, element, fleeting, matches, parentOf } = dw.dom;
  const { content, statedName } = dw.names;
  /** @type {(el: Element) => string} */
  const nameOf = fleeting((/** @type {Element} */ el) => dw.names.nameOf(el));
  const { lineage, nearest } = dw.pieces;
  const { BOXES, ROWS, over, titleOf } = dw.outline;
  const { LINKS, labelOf } = dw.rows;
  const { rowsAround, textsOf } = dw.records;
  const SEPARATOR = "·";
  const LANDMARKS = "nav, aside, header, footer, main, [role=navigation], [role=main], [role=dialog], dialog";
  const CONTROLS = `a, ${dw.rows.BUTTONS}`;
  const OPENERS = "summary, [aria-expanded=true]:not([aria-haspopup])";
  const [FEW_PIECES, MANY_PIECES] = [4, 8];
  const MANY_TWINS = 50;
  const SHOWN = 79; // So much of a `contexte` is printed.

  /** @param {string[]} phrases */
  const joined = (...phrases) => phrases.filter(Boolean).join(` ${SEPARATOR} `);
  /** @param {{text: string}[]} pieces */
  const spelled = (pieces) => pieces.map(({ text }) => text).join(" ");

  /** A toolbar may have three buttons that read "Ab", which only their tooltips tell apart. @param {Element} el */
  function tellingTooltipOf(el) {
    const tooltip = dw.dom.squeeze(el.getAttribute("title"));
    const isTwin = (/** @type {Element | null} */ other) =>
      other !== null && other.getAttribute("title") !== el.getAttribute("title") && nameOf(other) === nameOf(el);
    return tooltip && [el.previousElementSibling, el.nextElementSibling].some(isTwin) ? tooltip : "";
  }

  /** @type {(el: Element) => string} What a control is, if it has no name or shares that with its neighbour. */
  const hintOf = fleeting((/** @type {Element} */ el) => (nameOf(el) ? tellingTooltipOf(el) : dw.hints.hintOf(el)));

  /** @type {(el: Element) => {row: PageRecord, texts: RecordPiece[]}[]} Its rows that say something, innermost first. */
  const rowsOf = fleeting((/** @type {Element} */ el) =>
    rowsAround(el)
      .map((row) => ({ row, texts: textsOf(row, el) }))
      .filter(({ texts }) => texts.length > 0),
  );

  /** The names of its neighbours do not say where a control is. @param {RecordPiece} piece @param {Element} el */
  const isProse = ({ source }, el) => !nearest(source, CONTROLS) || lineage(el).includes(source);

  /** @type {(el: Element) => boolean} */
  const isOwnBox = fleeting(
    (/** @type {Element} */ el) =>
      matches(el, BOXES) || el.role === "tooltip" || Boolean(titleOf(el) && dw.rows.controlsIn(el).length),
  );
  /** @param {Element} node @param {Element | null} el */
  const textsIn = (node, el) => textsOf({ nodes: [node], skips: (other) => other !== node && isOwnBox(other) }, el);
  /** @type {(node: Element) => RecordPiece[]} Read once, for all the controls in it. */
  const sharedTextsIn = fleeting((/** @type {Element} */ node) => textsIn(node, null));

  /** @type {(el: Element) => RecordPiece[]} For a control in no row: the nearest text around it, in its own box. */
  const textsAround = fleeting((/** @type {Element} */ el) => {
    for (const [depth, node] of lineage(el).slice(1, -1).entries()) {
      // A link in a sentence is a part of that sentence's piece.
      const isInText = depth === 0 && node.childElementCount <= MANY_PIECES;
      const texts = isInText
        ? textsIn(node, el)
        : sharedTextsIn(node).filter(({ source }) => !lineage(source).includes(el));
      if (texts.some((piece) => isProse(piece, el)) || matches(node, BOXES)) return texts;
    }
    return [];
  });

  /** @type {(el: Element) => string} Those texts if they are few, else the first on its line. */
  const captionOf = fleeting((/** @type {Element} */ el) => {
    const areFew = textsAround(el).length <= FEW_PIECES;
    if (!areFew && !dw.pieces.firstText(parentOf(el))) return "";
    const texts = areFew ? textsAround(el) : textsOf({ nodes: dw.rows.lineOf(el, el), skips: () => false }, el);
    return spelled(texts.filter((piece) => isProse(piece, el)).slice(0, areFew ? FEW_PIECES : 1));
  });

  /** Its row's texts, or for a long card its title. With no row, its caption. @param {Element} el @returns {string} */
  function nearOf(el) {
    const [{ row, texts } = { row: null, texts: [] }] = rowsOf(el);
    if (!row) return captionOf(el);
    const isLongCard = texts.length > MANY_PIECES && texts[0].kind === "heading" && !matches(row.element, ROWS);
    return spelled(isLongCard ? texts.slice(0, 1) : texts);
  }

  /** @type {(el: Element) => string[]} Outermost first. */
  const headingsOf = fleeting((/** @type {Element} */ el) =>
    over(el).flatMap((heading) => (lineage(heading.el).includes(el) ? [] : [heading.text])),
  );
  /** @param {Element} el */
  const headingOf = (el) => headingsOf(el).findLast(Boolean) ?? "";

  /** @param {Element} el @returns {string} */
  function landmarkOf(el) {
    const landmark = nearest(el, LANDMARKS);
    return landmark ? statedName(landmark) || dw.names.role(landmark) : "";
  }

  // The question that a radio button answers.
  /** @param {Element} el @returns {string} */
  function questionOf(el) {
    if (dw.roles.role(dw.names.describedBy(el)) !== "radio") return "";
    const group = nearest(el, "fieldset, [role=radiogroup], [role=group]");
    const legend = group?.querySelector(":scope > legend");
    return group ? statedName(group) || (legend ? content(legend) : "") : "";
  }

  // A panel of an accordion may differ from the next only in the button that has opened it.
  /** @type {(node: Element) => string} */
  const openerOf = fleeting((/** @type {Element} */ node) => {
    const parent = parentOf(node);
    const head = parent?.firstElementChild;
    if (!head || parent === document.body) return "";
    const opener =
      head === node || matches(head, ROWS) ? null : [head, ...head.children].find((el) => matches(el, OPENERS));
    return opener ? nameOf(opener) : openerOf(parent);
  });

  /** All that its rows show, with their fields and buttons. @param {Element} el @returns {string[]} */
  const contentsOf = (el) => rowsAround(el).map(({ nodes, skips }) => spelled(dw.pieces.read(nodes, skips)));

  /** @param {string} title @param {Element} el */
  const under = (title, el) => (`${nearOf(el)} `.startsWith(`${title} `) ? nearOf(el) : joined(title, nearOf(el)));

  /** @type {((el: Element) => string)[]} The ways to say where a control is, the plainest first. */
  const WAYS = [
    (el) => (rowsOf(el).length ? nearOf(el) : questionOf(el) || captionOf(el) || headingOf(el)),
    (el) => under(questionOf(el) || headingOf(el), el),
    (el) => under(openerOf(el), el),
    (el) => under(spelled(rowsOf(el)[1]?.texts.slice(0, 1) ?? []), el),
    (el) => under(joined(...headingsOf(el).slice(-2)), el),
    (el) => under(landmarkOf(el), el),
    (el) => contentsOf(el)[0] ?? spelled(textsAround(el).slice(0, FEW_PIECES)),
  ];

  /** Enough to sort the thousands of controls of a long page. Most hold one text and nothing else. @param {Element} el */
  const textIn = (el) =>
    (!el.firstElementChild && !el.hasAttribute("aria-label") && el.textContent.trim()) || labelOf(el).split("\n")[1];
  /** @type {() => Map<string, Element[]>} */
  const byText = fleeting(() => Map.groupBy(dw.controls.all(), textIn));
  /** @type {(el: Element) => boolean} */
  const isBehind = fleeting(dw.modals.isBehind);
  /** @param {Element} el @param {Element} other Two links to one address are one control to their reader. */
  const isRival = (el, other) =>
    other !== el &&
    labelOf(other) === labelOf(el) &&
    !(matches(el, LINKS) && el.getAttribute("href") === other.getAttribute("href")) &&
    !contains(el, other) &&
    !contains(other, el) &&
    dw.dom.isShown(other) &&
    (!isBehind(other) || isBehind(el));

  /** Whether its name alone would fit another control too, in view or not. @param {Element} el */
  const hasRival = (el) => (byText().get(textIn(el)) ?? []).some((other) => isRival(el, other));

  /** These twins, and those others that could read as one of them. In a long list, that takes a row with the same text. @param {Element[]} twins */
  function withRivals(twins) {
    const [first] = twins;
    let all = byText().get(textIn(first)) ?? [];
    if (all.length > MANY_TWINS) {
      const [, depth = 0] = dw.rows.scopeOf(first)[0] ?? [];
      const textOf = (/** @type {Element | null} */ el) => {
        for (let up = 0; up < depth; up++) el = el?.parentElement ?? null;
        return el?.textContent;
      };
      const texts = new Set(twins.map(textOf));
      all = all.filter((el) => texts.has(textOf(el))).slice(0, twins.length + MANY_TWINS);
    }
    return [...new Set([...twins, ...all.filter((other) => !twins.includes(other) && isRival(first, other))])];
  }

  /** For each of these controls, the first way that tells it from its twins. @param {Element[]} all @returns {string[]} */
  function listed(all) {
    /** @type {Map<Element, string>} */
    const told = new Map();
    for (const twins of Map.groupBy(all, (el) => nameOf(el) || `\n${el.localName} ${hintOf(el)}`).values()) {
      const rivals = withRivals(twins);
      for (const way of WAYS) {
        if (twins.every((el) => told.has(el))) break;
        for (const [text, [el, ...others]] of Map.groupBy(rivals, (rival) => way(rival).slice(0, SHOWN))) {
          if (text && !others.length && !told.has(el)) told.set(el, way(el));
        }
      }
    }
    return all.map((el) => joined(hintOf(el), told.get(el) ?? WAYS[1](el)) || (nameOf(el) ? "" : el.localName));
  }

  /** What is said of the element that a step acts on, with its record. @param {number} key */
  function hit(key) {
    /** @type {Element} */
    const el = element(key);
    const facts = dw.names.describe(el);
    const record = rowsOf(el).length ? nearOf(el) : (facts.name ? "" : captionOf(el)) || headingOf(el);
    return { ...facts, context: record && record !== facts.name ? record : undefined };
  }

  return {
    SEPARATOR,
    captionOf,
    contentsOf,
    hasRival,
    headingsOf,
    hintOf,
    hit,
    joined,
    landmarkOf,
    listed,
    openerOf,
    questionOf,
    rowsOf,
    spelled,
    textsAround,
    /** @param {number[]} keys */
    tell: (keys) => listed(keys.map(element)),
    /** @param {Element} el */
    waysOf: (el) => WAYS.map((way) => joined(hintOf(el), way(el))).filter(Boolean),
  };
})();
