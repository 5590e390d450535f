// The only code that stays in the page's own world, for what no other world can see: its timers and its listeners.
// It starts before the page's scripts and keeps the built-ins of that moment. A `const` is no property of the window.
const diwallProbe = (() => {
  const { apply, getOwnPropertyDescriptor, ownKeys } = Reflect;
  const unbound = (method) => (self, ...args) => apply(method, self, args);
  const getter = (type, name) => unbound(getOwnPropertyDescriptor(type.prototype, name).get);
  const [NativeEvent, later, cancel, log] = [Event, setTimeout, clearTimeout, console];
  const dispatch = unbound(EventTarget.prototype.dispatchEvent);
  const sourceOf = unbound(Function.prototype.toString);
  const inDocument = unbound(Document.prototype.querySelectorAll);
  const inRoot = unbound(DocumentFragment.prototype.querySelectorAll);
  const shadowOf = getter(Element, "shadowRoot");
  const parentOf = getter(Node, "parentNode");
  const lengthOf = getter(NodeList, "length");
  const LONGEST_DEBOUNCE = 1000;
  const LONGEST_INTERVAL = 500; // A caret blinks more slowly.
  const DELEGATING_TYPES = 25;
  const UNSURE = ":not(a[href], button, input, select, textarea, option)"; // These are controls, listener or none.

  // A rhythm is one callback with one delay. One that sets itself again with no action in between is a clock.
  const rhythms = { __proto__: null };
  let pending = { __proto__: null };
  let epoch = 0;

  function track(id, callback, delay) {
    const rhythm = (rhythms[`${delay} ${sourceOf(callback).length}`] ??= { fired: -1, beats: 0, clock: false });
    if (rhythm.fired === epoch && ++rhythm.beats >= 5) rhythm.clock = true;
    if (rhythm.clock && !window.event?.isTrusted) return;
    const done = () => {
      delete pending[id];
      rhythm.fired = epoch;
    };
    pending[id] = { delay, rhythm, shadow: later(done, delay) };
  }

  const setting = (longest) => ({
    apply(native, self, args) {
      const id = apply(native, self, args);
      const delay = typeof args[1] === "number" || typeof args[1] === "string" ? +args[1] || 0 : 0;
      if (typeof args[0] === "function" && delay <= longest()) track(id, args[0], delay);
      return id;
    },
  });
  const clearing = {
    apply(native, self, args) {
      if (typeof args[0] === "number" && pending[args[0]]) {
        cancel(pending[args[0]].shadow);
        delete pending[args[0]];
      }
      return apply(native, self, args);
    },
  };
  window.setTimeout = new Proxy(setTimeout, setting(() => LONGEST_DEBOUNCE));
  // RxJS debounces with an interval, so the first beat of one that an action starts is waited for.
  window.setInterval = new Proxy(setInterval, setting(() => (epoch ? LONGEST_INTERVAL : -1)));
  window.clearTimeout = new Proxy(clearTimeout, clearing);
  window.clearInterval = new Proxy(clearInterval, clearing);

  const closedRoots = { __proto__: null, length: 0 };
  const kept = { __proto__: null };

  function announceIn(elements, listenersOf) {
    for (let index = 0, count = lengthOf(elements); index < count; index++) {
      const el = elements[index];
      const own = listenersOf(el);
      const kind = own.click ? "click" : own.mousedown || own.mouseup || own.pointerdown || own.pointerup || own.dblclick ? "press" : "";
      if (kind) dispatch(el, new NativeEvent(`diwall:${ownKeys(own).length > DELEGATING_TYPES ? "delegate" : kind}`));
      if (shadowOf(el)) announceIn(inRoot(shadowOf(el), UNSURE), listenersOf);
    }
  }

  const listensForEntry = (target, listenersOf) => ownKeys(listenersOf(target)).some((type) => /key|input|change|select|focus|blur/i.test(type));

  return {
    begin() {
      // A rhythm that is still beating when the next action begins is a clock; any other starts afresh.
      for (const id in pending) pending[id].rhythm.clock ||= pending[id].rhythm.beats > 0;
      for (const key in rhythms) rhythms[key].beats = 0;
      pending = { __proto__: null };
      epoch++;
    },
    // Whether a timer that was set since `begin`, no longer than `horizon`, has yet to fire.
    waiting(horizon) {
      for (const id in pending) if (pending[id].delay <= horizon) return true;
      return false;
    },
    // Whether any listener could hear what is entered in the field that has the focus.
    hears(listenersOf) {
      let node = document.activeElement;
      if (!(node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement || node instanceof HTMLSelectElement)) return true;
      for (; node; node = parentOf(node)) {
        if (listensForEntry(node, listenersOf)) return true;
        if (node instanceof Element && (shadowOf(node) || node.localName.includes?.("-"))) return true; // Its slots may listen.
      }
      return listensForEntry(window, listenersOf);
    },
    adopt(root) {
      closedRoots[closedRoots.length++] = root;
    },
    announce(listenersOf) {
      announceIn(inDocument(document, UNSURE), listenersOf);
      for (let index = 0; index < closedRoots.length; index++) announceIn(inRoot(closedRoots[index], UNSURE), listenersOf);
    },
    mute() {
      for (const name in log) if (typeof log[name] === "function") log[name] = () => {};
    },
    // In a browser that outlives the call, what the next one must know waits here.
    keep: (name, text) => void (kept[name] = text),
    kept: (name) => kept[name],
  };
})();
