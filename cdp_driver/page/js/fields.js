// What kind of field an element is, and the parts of filling it that are not real input.
dw.fields = (() => {
  const { closest, contains, element, focused, hold, isShown, roots, squeeze } = dw.dom;
  const { checked, concealed, isEditor, isField, isSecret, name, role, subjectOf } = dw.names;
  const ASSIGNED = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);
  const TOGGLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
  let lastInput = null;

  function kindOf(el) {
    if (el.localName === "select") return "select";
    if (el.localName === "input" && ASSIGNED.has(el.type)) return "assigned";
    if (el.localName === "input" && el.type === "file") return "file";
    if (TOGGLES.test(role(el)) || el.hasAttribute("aria-pressed")) return "toggle";
    if (isField(el)) return role(el) === "button" || el.type === "hidden" ? null : "text";
    return isEditor(el) ? "editor" : { combobox: "list", listbox: "list", slider: "slider" }[role(el)] ?? null;
  }

  // The target itself, its label's input, the editor that it lies in, or the only field that it wraps.
  function fieldOf(target) {
    const el = target.isContentEditable ? closest(target, isEditor) : subjectOf(target);
    if (kindOf(el) && kindOf(el) !== "list") return el;
    const inner = [el, el.shadowRoot].flatMap((scope) => [...(scope?.querySelectorAll("input, textarea, select, [contenteditable]") ?? [])])
      .filter((field) => kindOf(field) && (isShown(field) || kindOf(field) === "file"));
    return inner.length === 1 ? inner[0] : el;
  }

  function inspect(key) {
    const el = fieldOf(element(key));
    const readOnly = (el.readOnly === true && kindOf(el) !== "toggle") || el.getAttribute("aria-readonly") === "true";
    return {
      key: hold(el), kind: kindOf(el), readOnly, hidden: isSecret(el), origin, role: role(el),
      fieldName: el.getAttribute("name"), multiple: el.multiple === true || el.ariaMultiSelectable === "true", type: el.type ?? null, checked: checked(el) ?? false,
    };
  }

  function textOf(el) {
    if (isField(el)) return el.value;
    return el.innerText.replace(/\u00a0/g, " ").replace(/[\u200b\ufeff]/g, "").replace(/\n+$/, "");
  }

  function noteInput(event) {
    lastInput = { el: event.target, text: textOf(event.target) };
  }

  function focus(key) {
    const el = element(key);
    const focusable = el.isContentEditable ? closest(el, isEditor) : subjectOf(el);
    focusable.focus({ preventScroll: true });
    return contains(focusable, focused());
  }

  // Focus and select everything, so that typing replaces it. Returns the text, or null if the field takes no focus.
  function select(key) {
    const el = element(key);
    dw.activity.filling(el);
    lastInput = null;
    el.addEventListener("input", noteInput);
    if (!focus(key)) return null;
    if (isField(el)) el.select();
    else getSelection().selectAllChildren(el);
    return textOf(el);
  }

  // One step, bound to this document: unlike key events, it cannot follow the focus into another frame.
  function typeSecret(key, secret) {
    concealed.add(element(key));
    return select(key) !== null && document.execCommand("insertText", false, secret);
  }

  // A page may replace the field as it is typed in; its successor has the focus.
  function read(key) {
    const el = element(key);
    const successor = focused();
    if (el.isConnected) return textOf(el);
    if (successor?.localName === el.localName && name(successor) === name(el)) {
      if (concealed.has(el)) concealed.add(successor);
      return textOf(successor);
    }
    return lastInput?.el === el ? lastInput.text : textOf(el);
  }

  // A box that was rendered anew is known by its id, or by its name if no other has that.
  function current(el) {
    if (el.isConnected) return el;
    const same = roots().flatMap((root) => [...root.querySelectorAll(el.localName)])
      .filter((other) => el.id ? other.id === el.id : role(other) === role(el) && other.name === el.name && other.value === el.value);
    return same.length === 1 ? same[0] : el;
  }

  function announce(el) {
    dw.activity.filling(el);
    el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    el.dispatchEvent(new Event("change", { bubbles: true }));
  }

  // Tried on a copy first, so that a value which the field would clear or clamp changes nothing.
  function assign(key, text) {
    const el = element(key);
    const copy = el.cloneNode();
    copy.value = text;
    const same = el.type === "range" ? text.trim() !== "" && Number(copy.value) === Number(text)
      : el.type === "color" ? copy.value === text.toLowerCase() : copy.value !== "" || text === "";
    if (!same || copy.validity.rangeUnderflow || copy.validity.rangeOverflow) {
      return { refused: ["min", "max", "step"].filter((a) => el.hasAttribute(a)).map((a) => `${a} ${el.getAttribute(a)}`).join(", ") };
    }
    focus(key);
    el.value = text;
    announce(el);
    return { value: copy.value };
  }

  function match(options, wanted, labelOf) {
    const tests = [
      (option) => labelOf(option) === squeeze(wanted),
      (option) => (option.value ?? option.dataset.value) === wanted,
      (option) => labelOf(option).toLowerCase() === squeeze(wanted).toLowerCase(),
    ];
    return tests.map((test) => options.filter(test)).find((found) => found.length) ?? [];
  }

  function choose(key, wanted, apply) {
    const el = element(key);
    const options = [...el.options];
    const labelOf = (option) => squeeze(option.label);
    const found = wanted.map((text) => match(options, text, labelOf).filter((option) => !option.matches(":disabled")));
    const missing = found.findIndex((list) => !list.length);
    if (missing >= 0) return { missing, options: options.filter((o) => !o.matches(":disabled")).slice(0, 50).map(labelOf) };
    const twins = found.find((list) => new Set(list.map((option) => option.value)).size > 1);
    if (twins) return { twins: twins.map((option) => option.value) };
    if (!apply) return {};
    focus(key);
    const chosen = new Set(found.map(([option]) => option));
    for (const option of options) option.selected = chosen.has(option);
    const values = selection(key);
    announce(el);
    return { values };
  }

  const selection = (key) => [...element(key).selectedOptions].map((option) => option.value);

  // The options of an ARIA list: its own, those of the popup that it names, else any that are showing.
  function option(key, wanted) {
    const el = element(key);
    const ids = `${el.getAttribute("aria-controls")} ${el.getAttribute("aria-owns")}`.split(/\s+/);
    const within = (scopes) => scopes.flatMap((scope) => [...(scope?.querySelectorAll("[role=option]") ?? [])]).filter(isShown);
    const own = within([el, ...ids.map((id) => el.getRootNode().getElementById(id))]);
    const options = own.length || el.getAttribute("aria-expanded") !== "true" ? own : within(roots());
    const found = match(options, wanted, name);
    const [one] = found.length === 1 ? found : [];
    return { key: one ? hold(one) : null, label: one && name(one), selected: one?.ariaSelected === "true", popup: role(el) === "combobox", options: options.slice(0, 50).map(name) };
  }

  function picked(key, optionKey, label) {
    const [el, choice] = [element(key), element(optionKey)];
    const marked = choice.ariaSelected === "true" || choice.ariaChecked === "true";
    return marked || (role(el) === "combobox" && !contains(el, choice) && squeeze(el.textContent).includes(label)) ||
      (contains(el, choice) && squeeze(el.innerText).includes(label) && !isShown(choice));
  }

  return {
    assign, choose, focus, inspect, option, picked, read, select, selection, typeSecret,
    checked: (key) => checked(current(element(key))) ?? false,
    hasFocus: (key) => contains(element(key), focused()),
    level: (key) => parseFloat(element(key).ariaValueNow),
    clearFiles(key) {
      element(key).value = "";
      announce(element(key));
    },
  };
})();
