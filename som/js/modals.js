// Whether a control lies behind a modal, where no scrolling brings it within reach. In doubt, it does not.
dw.modals = (() => {
  const { closest, contains, fleeting, isShown, styleOf } = dw.dom;
  const { belongs, hitAt, isRoomy, overlap, pageBox, viewport } = dw.reach;
  const NEARLY_ALL = 0.97;

  /** @typedef {{left: number, top: number, right: number, bottom: number}} Sides */
  /** @param {Sides} box */
  const areaOf = (box) => (isRoomy(box) ? (box.right - box.left) * (box.bottom - box.top) : 0);
  /** @param {Element} el @param {Sides} box */
  const covers = (el, box) => areaOf(overlap(el.getBoundingClientRect(), box)) >= NEARLY_ALL * areaOf(box);
  /** @param {Element} el */
  const isFixed = (el) => styleOf(el).position === "fixed";
  /** @param {Element} el */
  const floats = (el) => isFixed(el) || styleOf(el).position === "absolute";
  /** @param {Element} el @returns {Sides} */
  const partInView = (el) => overlap(el.getBoundingClientRect(), viewport());
  /** @param {Sides} box @returns {[number, number]} */
  const centreOf = (box) => [(box.left + box.right) / 2, (box.top + box.bottom) / 2];

  /** All that lies at a point, the topmost first, through shadow roots. @param {[number, number]} point */
  function stackAt(point) {
    /** @param {Document | ShadowRoot} root @returns {Element[]} */
    const within = (root) =>
      root
        .elementsFromPoint(...point)
        .filter((el) => el.getRootNode() === root)
        .flatMap((el) => (dw.dom.shadowOf(el) ? [...within(dw.dom.shadowOf(el)), el] : [el]));
    return within(document);
  }

  /** What fills the viewport and cannot be scrolled away. @param {Element} el */
  function isBackdrop(el) {
    if (!covers(el, viewport())) return false;
    return closest(el, isFixed) !== null || (floats(el) && covers(el, pageBox()));
  }

  /** @type {(root: Document) => Element[]} */
  const backdropsOf = fleeting(() => stackAt(centreOf(viewport())).filter(isBackdrop));
  /** @type {(root: Document) => Element[]} */
  const declaredIn = fleeting(() =>
    dw.controls
      .roots()
      .flatMap((/** @type {ParentNode} */ root) => [...root.querySelectorAll("[aria-modal=true]")])
      .filter((/** @type {Element} */ el) => isShown(el) && dw.dom.isOpaque(el) && isRoomy(partInView(el))),
  );

  /** Out of view, a control lies as deep as the nearest of its ancestors that is in view. @param {Element} el @param {Element} backdrop */
  function liesUnder(el, backdrop) {
    if (contains(backdrop, el)) return false;
    const inView = closest(el, (/** @type {Element} */ node) => isRoomy(partInView(node)));
    if (!inView || contains(inView, backdrop)) {
      const raised = closest(
        el,
        (/** @type {Element} */ node) => node === inView || styleOf(node).position !== "static",
      );
      return raised === inView && !(Number(styleOf(backdrop).zIndex) < 0);
    }
    const point = centreOf(partInView(inView));
    if (belongs(inView, hitAt(...point))) return false;
    const stack = stackAt(point);
    const depth = stack.findIndex((node) => contains(inView, node));
    return stack.includes(backdrop) && (depth < 0 || stack.indexOf(backdrop) < depth);
  }

  /** @param {Element} el */
  function isBehind(el) {
    const backdrops = backdropsOf(document);
    if (backdrops.some((backdrop) => liesUnder(el, backdrop))) return true;
    // An open menu often takes the pointer from the whole page.
    if ([document.body, el].every((node) => node && styleOf(node).pointerEvents === "none")) return true;
    // With no backdrop, a modal's word is taken. What floats may be a list that it has opened.
    const declared = backdrops.length ? [] : declaredIn(document);
    return declared.length > 0 && !declared.some((modal) => contains(modal, el)) && !closest(el, floats);
  }

  return { isBehind };
})();
