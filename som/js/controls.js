// Which elements of a document are controls, wherever they lie.
dw.controls = (() => {
  const { eachChild, hasText, isOpaque, isRendered, matches, parentOf, roots, shadowOf, styleOf } = dw.dom;
  const { isEditor, isField } = dw.names;
  const { isTucked, standIn, surfaceOf } = dw.surfaces;
  const WIDGET_ROLES = new Set(["button", "checkbox", "combobox", "link", "menuitem", "menuitemcheckbox", "menuitemradio", "option",
    "radio", "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem"]);
  const WIDGETS = "a[*|href], button, input:not([type=hidden]), select, textarea, details > summary, :is(audio, video)[controls]";
  const TAGS = new Set(["a", "button", "input", "select", "textarea", "summary", "audio", "video"]);
  const FIELDS = new Set(["input", "select", "textarea"]);
  const CELLS = new Set(["tr", "td", "th", "li", "div", "span", "p", "b"]);
  const FIRST_ROWS = 40;
  const CONTAINERS = "html, body, main, nav, form, ul, ol, dl, menu, table, thead, tbody, dialog, fieldset, " +
    "[role=list], [role=listbox], [role=menu], [role=menubar], [role=tablist], [role=tree], [role=grid], [role=toolbar], [role=dialog]";
  const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article]";
  const MEMBERS = "[role=tab], [role^=menuitem], [role=option], [role=treeitem]";
  const GRAB = /(^|[ -])(grab|move)$/;
  const ICON_SIDE = 48;
  const ROW_HEIGHT = 160;

  // Only the page's own world can see its listeners. Its probe tells of each with one of these events.
  const HEARD = ["diwall:click", "diwall:press", "diwall:sort", "diwall:delegate"];
  let heard = new Map();
  let known = new Set();
  let listened = [];
  const note = (event) => {
    heard.set(event.target, event.type.slice("diwall:".length));
    dw.roles.clickable.add(event.target);
    event.stopImmediatePropagation();
  };

  // An element that comes later may have listeners or a closed root that nobody has told of.
  let grown = true;
  const growth = new MutationObserver((mutations) => {
    grown ||= mutations.some(({ addedNodes }) => [...addedNodes].some((node) => node.localName && node.localName !== "diwall-marks"));
    if (grown) growth.disconnect();
  });

  function listen() {
    heard = new Map();
    listened = roots();
    grown = false;
    for (const root of listened) {
      for (const type of HEARD) root.addEventListener(type, note, true);
      growth.observe(root, { subtree: true, childList: true });
    }
  }

  function isWidget(el, tag = el.localName) {
    if (tag === "button" || (TAGS.has(tag) && matches(el, WIDGETS))) return true;
    const role = dw.roles.aria(el, "role") && dw.roles.role(el);
    if (role === "group") return dw.editors.sectionedOf(el) === el;
    // A drawn list may give the role of a field to the text that shows its choice.
    if (role === "textbox" && el.ariaReadOnly === "true" && el.parentElement?.role === "combobox") return false;
    if (WIDGET_ROLES.has(role) || (role === "gridcell" && el.hasAttribute("tabindex"))) return true;
    return (tag === "body" || el.hasAttribute("contenteditable")) && isEditor(el);
  }

  // Selectors whose rule sets the pointer cursor: a computed style cannot tell that from an inherited one.
  function pointerSelectors(root) {
    return dw.sheets.of(root).flatMap((sheet) => {
      try {
        const rules = dw.sheets.setting(sheet, "cursor").filter(({ value, nested }) => value === "pointer" && !nested);
        return rules.map(({ selector }) => selector).filter((selector) => selector && !selector.includes("*"));
      } catch {
        return []; // Another origin's sheet.
      }
    });
  }

  // An icon or a cell with an action of its own, in a clickable row. It inherits the row's cursor, so it must ask for it again.
  function hasOwnAction(el, outer, selectors) {
    if (el.ownerSVGElement || !outer.weak || outer.icon) return false;
    const root = el.getRootNode();
    if (!selectors.has(root)) selectors.set(root, pointerSelectors(root).join(", "));
    const asks = (node) => node.style?.cursor === "pointer" || matches(node, `[data-action], [tabindex='0'], :is(${selectors.get(root)})`);
    if (!asks(el) || !hasText(outer.el, (child) => child !== el)) return false;
    const { width, height } = el.getBoundingClientRect();
    if (!hasText(el)) return width <= ICON_SIDE && height <= ICON_SIDE;
    // A rule for all the cells of the row sets none apart.
    return el.hasAttribute("data-action") || el.parentElement?.childElementCount === 1 || ![...(el.parentElement?.children ?? [])].every(asks);
  }

  const areaOf = (el) => {
    const { width, height } = el.getBoundingClientRect();
    return width * height;
  };

  // The inside of a button: most of it, or the one thing in its middle.
  function isInsideOf(el, widget) {
    if (areaOf(el) > 0.6 * areaOf(widget)) return true;
    const [a, b] = [el.getBoundingClientRect(), widget.getBoundingClientRect()];
    const offset = Math.abs(a.left + a.right - b.left - b.right) + Math.abs(a.top + a.bottom - b.top - b.bottom);
    return matches(widget, "button, a, [role=button]") && offset < 8 && !hasText(widget, (child) => child !== el);
  }

  // A file list listens for all its rows at once. They show that they are handled, not read: their text cannot be selected.
  function isHandled(el, tag, style) {
    if (el.getAttribute("draggable") === "true") return true;
    if (!heard.size) return false;
    const list = el.parentElement;
    // A list that listens for a press and for what is dragged over it lets its rows be sorted.
    if (heard.get(list) === "sort" && list.childElementCount > 1 && list.firstElementChild.localName === list.lastElementChild.localName) return true;
    if (tag !== "li" && tag !== "tr") return false;
    return [list, list?.parentElement].some((node) => /click|press/.test(heard.get(node))) && (style.userSelect === "none" || GRAB.test(style.cursor));
  }

  // A wrapper, or a toolbar that delegates.
  function onlyHolds(el, inner) {
    const taken = new Set(inner.map((control) => control.el));
    return inner.length > 0 && !hasText(el, (child) => !taken.has(child));
  }

  // Whether an element with only a listener or a cursor to show for it is a control in its own right.
  function standsAlone({ el, pointer, inner, outer }) {
    if (el === document.body || el === document.documentElement) return false;
    if (outer && !outer.weak && isInsideOf(el, outer.el)) return false;
    if (onlyHolds(el, inner)) return false;
    if (pointer) return true;
    if (heard.get(el) === "delegate" || (heard.get(el) === "sort" && inner.length) || matches(el, CONTAINERS)) return false;
    if (inner.some((control) => matches(control.el, MEMBERS))) return false;
    if (matches(el, ROWS) || !(inner.length || hasText(el))) return true;
    const twin = el.draggable || [el.previousElementSibling, el.nextElementSibling].some((other) => heard.has(other) && other.localName === el.localName && other.className === el.className);
    if (areaOf(el) > 0.4 * innerWidth * innerHeight) return false;
    if (twin) return true;
    if (el.querySelector("h1, main, nav, form, table") || el.querySelectorAll("li").length > 2) return false;
    return !inner.length || (el.getBoundingClientRect().height <= ROW_HEIGHT && inner.length <= 4 && !inner.some((c) => isField(c.el) && c.el.type !== "checkbox"));
  }

  // The document's controls and frames, in the order in which they are rendered. `boxed`: an ancestor cuts its content.
  // With `last`, the search ends at that element, and is not remembered. With `inert`, what a modal has put out of use is found too.
  function find(area, last, { inert = false } = {}) {
    const found = [];
    const selectors = new Map();
    const pointerTags = new Set();
    let ended = false;
    const isFar = (el) => {
      const { top, bottom } = el.getBoundingClientRect();
      return top < bottom && (top > area.bottom || bottom < area.top);
    };
    const walk = (el, outer, inherited, boxed, far) => {
      if (ended) return;
      ended = el === last;
      const tag = el.localName;
      // Far down a long list, a cell without attributes is as plain as those of the first rows were.
      if (far && CELLS.has(tag) && !el.hasAttributes() && !pointerTags.has(tag) && !heard.has(el)) {
        return eachChild(el, tag, (child) => walk(child, outer, inherited, boxed, far));
      }
      if (el.inert === true && !inert) return;
      const widget = isWidget(el, tag);
      // Most controls hold no element, and styles are what takes the time.
      if (widget && (FIELDS.has(tag) || !(el.firstElementChild || shadowOf(el) || tag === "slot"))) {
        if (tag !== "input" || surfaceOf(el) === el) found.push({ el, boxed });
        return;
      }
      if (tag === "map") return void found.push(...[...el.querySelectorAll("area[href]")].map((area) => ({ el: area, boxed })));
      const style = styleOf(el);
      if (!isRendered(el, style)) return;
      if (dw.dom.frameId(el)) return void found.push({ el, boxed, frame: dw.dom.frameId(el) });
      const drawnCursor = style.cursor;
      const cursor = drawnCursor.endsWith("pointer") ? "pointer" : GRAB.test(drawnCursor) && "grab";
      const pointer = cursor === "pointer" && inherited !== cursor;
      const grabbed = cursor === "grab" && inherited !== cursor && !matches(el, CONTAINERS);
      const labels = tag === "label" && el.control;
      let control = null;
      if (labels) {
        if (surfaceOf(labels) === el) control = { el, boxed };
      } else if (widget) {
        control = { el, boxed };
      } else if (!(tag === "label" && el.id && el.getRootNode().querySelector(`[aria-labelledby~="${CSS.escape(el.id)}"]`))) {
        const listens = el.hasAttribute("onclick") ? "click" : heard.get(el) ?? (isHandled(el, tag, style) && "press");
        const icon = cursor === "pointer" && !pointer && !listens && outer && hasOwnAction(el, outer, selectors);
        const inWidget = outer && !outer.weak;
        if ((listens === "click" || icon || grabbed || (!inWidget && (pointer || listens))) && !el.isContentEditable) {
          control = { el, boxed, weak: true, icon, outer, pointer: pointer || icon || grabbed };
        }
      }
      const at = found.length;
      if (control) found.push(control);
      if (control?.weak) pointerTags.add(tag);
      // What lies in a label only passes the click on to its input.
      const around = control ?? (labels ? { el } : outer);
      let cuts = boxed || (tag === "tr" ? false : undefined);
      let place = 0;
      eachChild(el, tag, (child) => {
        if (!ended) walk(child, around, cursor, (cuts ??= style.overflow !== "visible"), far || (++place > FIRST_ROWS && isFar(child)));
      });
      if (control?.weak && !standsAlone({ ...control, inner: found.slice(at + 1) })) found.splice(at, 1);
      else if (control && widget && el.role === "gridcell" && onlyHolds(el, found.slice(at + 1))) found.splice(at, 1);
    };
    const modal = dw.controls.roots().flatMap((root) => [...root.querySelectorAll(":modal")]);
    const top = modal.length === 1 && !inert ? modal[0] : document.documentElement;
    if (top) walk(top, null, false, false, false);
    const taken = new Set(found.map(({ el }) => el));
    for (const control of found) if (isTucked(control.el)) control.el = standIn(control.el, taken);
    // A list's box and the input in it that only opens it are one control.
    const openers = new Set(found.map(({ el }) => el.firstElementChild && dw.names.innerFieldOf(el)).filter((input) => input?.readOnly));
    const drawn = dw.editors.withViews(found).filter(({ el }) => !openers.has(el) && isDrawn(el));
    if (!last) known = new Set(drawn.map(({ el }) => el));
    return drawn;
  }

  function isDrawn(el) {
    if (isOpaque(el)) return true;
    if (el.localName === "area") return dw.reach.imageOf(el) && isOpaque(dw.reach.imageOf(el));
    // A transparent input laid over its own styled picture takes the click; an element may also have no box of its own.
    const overlaid = el.localName === "select" || (el.localName === "input" && /checkbox|radio|file|range|color/.test(el.type));
    const parent = dw.dom.closest(parentOf(el), (node) => styleOf(node).display !== "contents");
    return (overlaid ? el.checkVisibility({ visibilityProperty: true }) : styleOf(el).display === "contents") && parent !== null && isOpaque(parent);
  }

  return {
    ROWS, find, listen,
    all: () => [...known].filter((el) => !dw.dom.frameId(el)),
    hasGrown: () => grown,
    isControl: (el) => known.has(el) || isWidget(el) || el.hasAttribute("onclick"),
    roots: () => grown ? roots() : listened,
  };
})();
