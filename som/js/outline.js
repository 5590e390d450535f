// The headings of a document: those over each element, and those inside it.
/** @typedef {{el: Element, rank: number, text: string}} OutlineHeading */
dw.outline = (() => {
  const { eachChild, fleeting, matches, parentOf } = dw.dom;
  const { HEADINGS, firstText } = dw.pieces;
  const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]";
  const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
  const NAVIGATION = "nav, [role=navigation]";
  const SECTIONS = "section, article, aside, main, [role=region], [role=tabpanel], [role=main], [role=complementary]";
  // A heading that announces itself, as the month of a calendar does, is still a heading.
  const LIVE = `:is([aria-live]:not([aria-live=off]), output, [role=status], [role=alert], [role=timer], [role=log],
    [role=marquee], [role=tooltip]):not(${HEADINGS})`;
  const APART = `:is(${ROWS}):not(article:has(h1)), ${DIALOGS}, ${NAVIGATION}, ${LIVE}`;
  const CLOSED = `${SECTIONS}, form, fieldset, table`;
  const LABELLED = `:is(${DIALOGS}, ${NAVIGATION}, ${CLOSED}, [role$=group], [role$=grid], [role=menu]):is([aria-label], [aria-labelledby])`;
  const MARKED = `${HEADINGS}, ${APART}, ${CLOSED}, ${LABELLED}`;
  const LOWEST = 7;

  /** @param {Element} el */
  const rankOf = (el) => Number(el.ariaLevel ?? /^h(\d)$/.exec(el.localName)?.[1] ?? (el.role ? 2 : LOWEST));

  /** @type {() => {over: Map<Element, OutlineHeading[]>, inside: Map<Element, OutlineHeading[]>}} */
  const survey = fleeting(() => {
    const [over, inside] = [new Map(), new Map()];
    /** @type {OutlineHeading[]} */
    let open = [];
    const walk = (/** @type {Element} */ el) => {
      const [before, marked] = [open, matches(el, MARKED)];
      if (marked && matches(el, DIALOGS)) open = [];
      if (marked && matches(el, LABELLED)) open = [...open, { el, rank: 0, text: dw.names.statedName(el) }];
      over.set(el, open);
      if (marked && matches(el, HEADINGS) && el.checkVisibility({ visibilityProperty: true })) {
        const heading = { el, rank: rankOf(el), text: dw.names.content(el) };
        open = [...open.filter(({ rank }) => rank < heading.rank), heading];
        for (let node = el; node; node = matches(node, APART) ? null : parentOf(node)) {
          if (!inside.get(node)?.push(heading)) inside.set(node, [heading]);
        }
      }
      eachChild(el, el.localName, walk);
      if (marked && matches(el, APART)) open = before;
      // The title of the page holds past the section in which it stands.
      else if (marked && !matches(el, HEADINGS)) open = [...new Set([...before, ...open.filter((h) => h.rank === 1)])];
    };
    walk(document.documentElement);
    return { over, inside };
  });

  // Those of the rows, dialogs, navigation and live regions in it are left out.
  /** @param {Element} el */
  const inside = (el) => survey().inside.get(el) ?? [];

  // The heading with which an element begins.
  /** @param {Element} el */
  const titleOf = (el) =>
    inside(el)
      .slice(0, 1)
      .find((heading) => firstText(heading.el) === firstText(el));

  // Outermost first. The title of the card before is not over a card with a title of its own.
  /** @param {Element} el */
  function over(el) {
    const own = matches(el, `${ROWS}, ${CLOSED}`) ? undefined : titleOf(el);
    return (survey().over.get(el) ?? []).filter(({ rank }) => !own || rank < own.rank);
  }

  return { DIALOGS, LIVE, NAVIGATION, ROWS, SECTIONS, inside, over, titleOf };
})();
