// The check at the last instant: is the element that was found still the one that the action means?
dw.recheck = (() => {
  const { closest, contains, element, isWordy } = dw.dom;
  /** @type {Map<Element, () => boolean>} */
  const checks = new Map();
  let textBefore = "";

  /** @param {number} key */
  const holds = (key) => checks.get(element(key))?.() ?? true;
  /** @param {Element} el */
  const textAround = (el) => closest(el, (/** @type {Element} */ node) => isWordy(node.textContent))?.textContent ?? "";

  return {
    holds,
    // The check is a function of a module that found the element, such as "query.gives". With none, it is dropped.
    /** @param {number} key @param {string | null} check @param {unknown} argument */
    expect(key, check, argument) {
      const [el, [module, name]] = [element(key), (check ?? "").split(".")];
      const modules = /** @type {Record<string, any>} */ (dw);
      if (check) checks.set(el, () => el.isConnected && modules[module][name](key, argument));
      else checks.delete(el);
      textBefore = textAround(el);
    },
    // Asked at a press on `pressed`. What comes after that press may change the element at will.
    /** @param {Element} pressed */
    allows(pressed) {
      const isPressed = (/** @type {Element} */ el) =>
        contains(el, pressed) || contains(pressed, el) || dw.surfaces.surfaceOf(el) === pressed;
      const due = [...checks].filter(([el]) => isPressed(el));
      if (!due.every(([, check]) => check())) return false;
      for (const [el] of due) checks.delete(el);
      return true;
    },
    // Asked between the focus and the first key. Fields change their own placeholder and class as they take the focus.
    /** @param {number} key */
    allowsKeys(key) {
      const allowed = textAround(element(key)) === textBefore || holds(key);
      checks.delete(element(key));
      return allowed;
    },
    /** @param {number} key @returns {boolean} */
    isShown: (key) => element(key).isConnected && dw.dom.isShown(dw.surfaces.surfaceOf(element(key))),
  };
})();
