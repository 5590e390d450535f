// A secret code, typed over a row of boxes by script: real key events could follow the focus into another document.
dw.codes = (() => {
  const { element, focused, isShown, roots } = dw.dom;
  const { concealed } = dw.names;
  const ADVANCE_MS = 200; // How long a page may take to pass the focus to the next box.

  // A way to list the row anew, from its first box on: a page may render the boxes again as they are filled.
  /** @param {HTMLInputElement} first @returns {() => HTMLInputElement[]} */
  function rowFrom(first) {
    const { type, maxLength, offsetWidth } = first;
    /** @param {HTMLInputElement} box */
    const isAlike = (box) => box.type === type && box.maxLength === maxLength && isShown(box);
    /** @returns {HTMLInputElement[]} */
    const alike = () =>
      roots()
        .flatMap((/** @type {ParentNode} */ root) => [...root.querySelectorAll("input")])
        .filter(isAlike);
    const start = alike().indexOf(first);
    return () => {
      const boxes = start < 0 ? [] : alike().slice(start);
      const line = boxes[0]?.getBoundingClientRect();
      // Boxes for one character may wrap. Others are a row only side by side.
      const end = boxes.findIndex((box) => {
        const { top, bottom } = box.getBoundingClientRect();
        return (
          maxLength !== 1 && (top >= line.bottom || bottom <= line.top || Math.abs(box.offsetWidth - offsetWidth) > 4)
        );
      });
      return end < 0 ? boxes : boxes.slice(0, end);
    };
  }

  // Whether the field is the first box of a row. Two boxes that could each hold it all are a password and its confirmation.
  /** @param {number} key @param {number} length */
  function startsRow(key, length) {
    const el = element(key);
    if (!(el instanceof HTMLInputElement)) return false;
    return rowFrom(el)().length >= (el.maxLength > 0 && el.maxLength < length ? 2 : 3);
  }

  // A page may take the character from the key, or move on only when it is released.
  /** @param {HTMLInputElement} box @param {string} character */
  function typeKey(box, character) {
    const keyCode = character.toUpperCase().charCodeAt(0);
    const key = { key: character, keyCode, which: keyCode, bubbles: true, cancelable: true, composed: true };
    if (box.dispatchEvent(new KeyboardEvent("keydown", key)) && focused() === box) {
      document.execCommand("insertText", false, character);
    }
    focused()?.dispatchEvent(new KeyboardEvent("keyup", key));
  }

  // The place of the box that takes the next character. A page may pass the focus on a moment later, or never.
  /** @param {() => HTMLInputElement[]} row @param {number} place @param {boolean} patient */
  async function nextPlace(row, place, patient) {
    await dw.activity.nextFrame();
    const box = row()[place];
    if (box && box.maxLength > 0 && box.value.length >= box.maxLength) return place + 1;
    if (patient && focused() === box) await new Promise((resolve) => setTimeout(resolve, ADVANCE_MS));
    return row().indexOf(focused());
  }

  // How many boxes hold the code afterwards; 0 if they do not hold it whole.
  /** @param {number} key @param {string} code */
  async function spread(key, code) {
    const row = rowFrom(element(key));
    const characters = [...code];
    /** @type {string[]} */
    const held = [];
    let place = 0;
    for (const [index, character] of characters.entries()) {
      // Only a page that has moved on after each character so far is expected to do so again.
      if (index) place = await nextPlace(row, place, held.length === index && row().length === characters.length);
      const box = row()[place];
      if (!box || place < held.length - 1 || place > held.length) return 0;
      if (place === held.length && dw.fields.select(dw.dom.hold(box)) === null) return 0;
      concealed.add(box);
      typeKey(box, character);
      held[place] = (held[place] ?? "") + character;
      for (const filled of row().slice(0, held.length)) concealed.add(filled);
    }
    // A complete code may have taken its form away at once.
    const boxes = row().slice(0, held.length);
    return boxes.every((box, at) => box.value === held[at]) ? held.length : 0;
  }

  /** The field, and the boxes like it that follow it in a row. @param {number} key */
  const boxesFrom = (key) => (element(key) instanceof HTMLInputElement ? rowFrom(element(key))() : []);

  return { boxesFrom, spread, startsRow };
})();
