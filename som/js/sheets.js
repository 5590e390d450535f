// The rules of a document's style sheets. They tell what a computed style cannot, or only slowly.
dw.sheets = (() => {
  /**
   * The rules that set a property, each with whether it lies in another rule or a scope, and so has no selector of its
   * own to search by. Reading another origin's sheet throws.
   * @param {CSSStyleSheet} sheet @param {string} property
   */
  function setting(sheet, property) {
    /** @type {{selector: string | undefined, value: string, nested: boolean}[]} */
    const found = [];
    /** By index: an iterator takes five times as long over thousands of rules. @param {CSSRuleList} rules @param {boolean} nested */
    const walk = (rules, nested) => {
      for (let index = 0, count = rules.length; index < count; index++) {
        const rule = /** @type {CSSStyleRule & CSSImportRule} */ (rules[index]);
        const value = rule.style?.getPropertyValue(property);
        if (value) found.push({ selector: rule.selectorText, value, nested });
        const inner = rule.cssRules ?? rule.styleSheet?.cssRules;
        if (inner?.length) walk(inner, nested || "selectorText" in rule || "start" in rule);
      }
    };
    walk(sheet.cssRules, false);
    return found;
  }

  /** @param {Document | ShadowRoot} root */
  const of = (root) => [...root.styleSheets, ...root.adoptedStyleSheets];

  return { of, setting };
})();
