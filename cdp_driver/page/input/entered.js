// Whether what was entered in a field is still there, and so may be unsent.
dw.entered = (() => {
  /** A page that has sent a field removes it, hides it or empties it. @param {number} key */
  function stands(key) {
    const field = dw.dom.element(key);
    return Boolean(field?.isConnected && field.checkVisibility() && (field.value ?? field.textContent));
  }

  return { stands };
})();
