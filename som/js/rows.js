// Which elements are rows: the rows of a table, the items of a list, the cards of a series, the lines of a text.
// Only an element's neighbours are looked at, so a long list costs no more than a short one.
/**
 * @typedef {"row" | "line" | "item" | "navigation"} RowKind
 * An "item" may be a row, or only an entry of a toolbar. A "line" has no element of its own.
 * "navigation" is a link of the site's navigation, which belongs to no record.
 * @typedef {[kind: RowKind, depth: number, tag: string][]} RowScope The rows around an element, innermost first.
 */
dw.rows = (() => {
  const { eachChild, fleeting, hasText, matches, parentOf, squeeze } = dw.dom;
  const { isField, role, statedName, subjectOf } = dw.names;
  const { firstText, lineage, nearest } = dw.pieces;
  const { DIALOGS, NAVIGATION, ROWS, SECTIONS, inside } = dw.outline;
  const BUTTONS = "button, [role=button]";
  const ENTRIES = "textarea, select, input:not([type=checkbox], [type=submit], [type=button], [type=hidden])";
  const LINKS = "a[href]:not([href='#'], [href=''], [href^='javascript:' i])";
  const SITE = `${NAVIGATION}, [role=banner], header:not(:is(${SECTIONS}, ${DIALOGS}) *)`;
  const NEIGHBOURS = 12;
  const MOST_CONTROLS = 60;

  /** @type {(el: Element) => string} A control's role and text. It asks for no style, so it suits hidden ones too. */
  const labelOf = fleeting((/** @type {Element} */ el) => {
    const subject = dw.names.describedBy(el);
    const holdsEntry = isField(subject) || dw.names.isEditor(subject);
    const text = statedName(subject) || (holdsEntry ? "" : squeeze(el.textContent)) || dw.accname.hintedName(subject);
    return `${role(subject)}\n${text || `\n${dw.hints.hintOf(el)}`}`;
  });

  /** @type {(node: Element) => Element[]} The first controls in an element, also those that show only on hover. */
  const controlsIn = fleeting((/** @type {Element} */ node) => {
    const found = dw.controls.isControl(node) ? [node] : [];
    eachChild(node, node.localName, (/** @type {Element} */ child) => {
      if (found.length < MOST_CONTROLS) found.push(...controlsIn(child));
    });
    return found;
  });

  // "Remove Ada" in Ada's row does what "Remove Bo" does in Bo's.
  /** @param {Element} el @param {Element} row */
  function jobOf(el, row) {
    const [label, title] = [labelOf(el), squeeze(firstText(row)?.data)];
    return isField(subjectOf(el)) || label.endsWith(`\n${title}`) ? label : label.replace(title, "");
  }
  /** @type {(row: Element) => Set<string>} */
  const jobsIn = fleeting((/** @type {Element} */ row) => new Set(controlsIn(row).map((el) => jobOf(el, row))));

  /** @type {(el: Element) => boolean} */
  const isDrawn = fleeting(
    (/** @type {Element} */ el) => el.checkVisibility() || dw.dom.styleOf(el).display === "contents",
  );

  /** Its siblings, the nearest first. @param {Element} node */
  function* neighboursOf(node) {
    /** @type {(Element | null | undefined)[]} */
    let [before, after] = [node, node];
    for (let step = 0; step < NEIGHBOURS && (before || after); step++) {
      [before, after] = [before?.previousElementSibling, after?.nextElementSibling];
      if (before) yield before;
      if (after) yield after;
    }
  }

  /** @param {Element} node @param {Element} other */
  const isAlike = (node, other) =>
    other.localName === node.localName &&
    (matches(node, ROWS) || !node.classList.length || [...node.classList].some((c) => other.classList.contains(c)));

  /** @type {(node: Element) => string} */
  const contentOf = fleeting((/** @type {Element} */ node) => {
    const held = [...node.querySelectorAll("input, select, img")];
    return node.textContent + held.map((el) => ("value" in el ? el.value : el.getAttribute("src")));
  });
  /** @type {(node: Element) => boolean} Whether it shows more than buttons. */
  const hasContent = fleeting(
    (/** @type {Element} */ node) =>
      !matches(node, BUTTONS) &&
      (hasText(node, (/** @type {Element} */ el) => !matches(el, BUTTONS)) ||
        node.querySelector(`:is(img, ${ENTRIES}):not(button *)`) !== null),
  );

  /** @param {Element} el */
  const isTall = (el) => el instanceof HTMLElement && el.offsetHeight >= innerHeight / 2;
  // `#sidebar` and `#workspace` are no series, though each has a menu button. `#post-17` may be in one.
  /** @param {Element} node */
  const isPane = (node) => /^\D+$/.test(node.id) && !matches(node, ROWS) && isTall(node);

  /** Whether a sibling of the same kind offers one of these controls for something else. @param {Element} node @param {() => Iterable<string>} jobs */
  function isRepeated(node, jobs) {
    const repeats = (/** @type {Element} */ other) =>
      isAlike(node, other) &&
      isDrawn(other) &&
      [...jobs()].some((job) => jobsIn(other).has(job)) &&
      contentOf(other) !== contentOf(node);
    return neighboursOf(node).some(repeats) && !isPane(node);
  }
  /** @param {Element} el @param {Element} node */
  const isRepeatedIn = (el, node) => isRepeated(node, () => [jobOf(el, node)]);
  /** @type {(node: Element) => boolean} */
  const isInSeries = fleeting((/** @type {Element} */ node) => isRepeated(node, () => jobsIn(node)));

  /** @type {(list: Element) => Map<Element, number>} */
  const placesIn = fleeting((/** @type {Element} */ list) => new Map([...list.children].map((el, n) => [el, n])));
  /** @param {Element} node */
  const placeOf = (node) => (node.parentElement && placesIn(node.parentElement).get(node)) ?? 0;

  /** @type {(table: Element) => Element[]} */
  const headsOf = fleeting((/** @type {HTMLTableElement} */ table) => {
    if (table.localName !== "table") return [...table.querySelectorAll("[role=columnheader]")];
    const cells = [...(table.rows[0]?.cells ?? [])];
    return cells[1]?.localName === "th" ? cells : [];
  });
  /** @param {Element} row @returns {Element[]} */
  function columnHeads(row) {
    const table = matches(row, "tr, [role=row]") && row.closest("table, [role$=grid], [role=table]");
    return table ? headsOf(table) : [];
  }

  /** @param {Node} other @param {string} job */
  const offers = (other, job) => other instanceof Element && jobsIn(other).has(job) && isDrawn(other);

  /** What lies beside `node`, on its line and short of the next control like `el`. @param {Element} el @param {Element} node @returns {Node[]} */
  function lineOf(el, node) {
    const [job, { top, bottom }] = [jobOf(el, node), node.getBoundingClientRect()];
    const isLevel = (/** @type {DOMRect} */ rect) => rect.top < bottom - 2 && rect.bottom > top + 2;
    const side = (/** @type {"previousSibling" | "nextSibling"} */ step) => {
      const nodes = [];
      for (let at = node[step]; at && nodes.length < NEIGHBOURS && !offers(at, job); at = at[step]) nodes.push(at);
      return nodes
        .filter((other) => firstText(other) || other instanceof Element)
        .filter((other) => dw.reach.rectsOf(other).some(isLevel));
    };
    return [...side("previousSibling").reverse(), node, ...side("nextSibling")];
  }

  /** @param {Element} el @param {Element} node */
  function isLine(el, node) {
    if (!hasContent(parentOf(node)) || (node !== el && hasContent(node))) return false;
    if (!neighboursOf(node).some((other) => offers(other, jobOf(el, node)))) return false;
    const isLabel = (/** @type {Node} */ other) =>
      other !== node && (other instanceof Text || hasContent(/** @type {Element} */ (other)));
    return lineOf(el, node).some(isLabel);
  }

  /** @type {(node: Element) => "row" | "item" | "never" | undefined} What the markup alone says. */
  const declaredAs = fleeting((/** @type {Element} */ node) => {
    if (matches(node, "main, td, th, tbody, thead") || inside(node).some(({ rank }) => rank === 1)) return "never";
    if (!matches(node, ROWS)) return undefined;
    return node.role === "row" || columnHeads(node).length ? "row" : "item";
  });

  /** A clickable box with buttons of its own is a row even if it stands alone, as the one result of a search does. @param {Element} el */
  const holdsControls = (el) => role(el) === "generic" && controlsIn(el).some((one) => matches(one, BUTTONS));

  /** @param {Element} el @param {Element} node @returns {RowKind | undefined} */
  function rowKind(el, node) {
    const declared = declaredAs(node);
    if (declared === "never") return undefined;
    if (declared === "row") return "row";
    // The fields of a form are no records, whatever buttons stand beside each.
    const isEntry = matches(subjectOf(el), ENTRIES);
    const repeats = isEntry ? isRepeatedIn(el, node) && dw.names.nameOf(el) : isInSeries(node);
    if ((repeats || (node === el && holdsControls(el))) && hasContent(node)) return "row";
    if (!declared) return isLine(el, node) ? "line" : undefined;
    if ([el, node].flatMap(dw.keys.of).some((key) => dw.keys.isId(key, placeOf(node)))) return "row";
    return isEntry || node.querySelector(":scope > th") ? undefined : "item";
  }

  /** Whether the element lies as this scope says. @param {Element} el @param {RowScope} scope */
  const fits = (el, scope) => el.isConnected && scope.every(([, depth, tag]) => lineage(el)[depth]?.localName === tag);

  /** @type {WeakMap<Element, RowScope>} A row is still a row once it is the last of its list. */
  const earlier = new WeakMap();

  /** @type {(el: Element) => RowScope} */
  const scopeOf = fleeting((/** @type {Element} */ el) => {
    /** @type {RowScope} */
    const rows = [];
    const isLink = matches(el, LINKS);
    for (const [depth, node] of lineage(el).slice(0, -2).entries()) {
      if (isLink && nearest(node, SITE) === node) rows.splice(0, rows.length, ["navigation", 0, el.localName]);
      const kind = rowKind(el, node);
      if (kind && (kind !== "line" || !rows.length)) rows.push([kind, depth, node.localName]);
    }
    const before = earlier.get(el);
    if (before && before.length > rows.length && fits(el, before)) return before;
    earlier.set(el, rows);
    return rows;
  });

  /** @type {(root: Node) => Map<number, Element[]>} */
  const rowsByTop = fleeting((/** @type {Document} */ grid) =>
    Map.groupBy(grid.querySelectorAll("[role=row]"), (row) => Math.round(row.getBoundingClientRect().top)),
  );
  /** A grid with a pinned column draws each row in several parts, side by side. @param {Element} row @returns {Element[]} */
  function halvesOf(row) {
    const grid = row.role === "row" && (row.closest("[role$=grid], [role=table]") ?? row.getRootNode());
    return (grid && rowsByTop(grid).get(Math.round(row.getBoundingClientRect().top))) || [row];
  }

  return {
    BUTTONS,
    ENTRIES,
    LINKS,
    NEIGHBOURS,
    SITE,
    columnHeads,
    controlsIn,
    fits,
    halvesOf,
    isAlike,
    isDrawn,
    isPane,
    isRepeatedIn,
    isTall,
    labelOf,
    lineOf,
    neighboursOf,
    placeOf,
    scopeOf,
  };
})();
