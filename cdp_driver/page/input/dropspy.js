// Runs in the page's own world for the length of one drop. A cancelled `drop` proves nothing: many pages cancel them
// all, to keep the browser from opening the file. The files were taken only if a script read them.
// Gives a function that ends the watch, and tells whether one did.
(() => {
  let asked = false;
  /** @type {ProxyHandler<() => unknown>} */
  const noting = {
    apply(native, self, args) {
      const found = Reflect.apply(native, self, args);
      asked ||= Boolean(found) && found.length !== 0;
      return found;
    },
  };
  /** @type {[object, string][]} */
  const ways = [
    [DataTransfer.prototype, "files"],
    [DataTransferItem.prototype, "getAsFile"],
    [DataTransferItem.prototype, "webkitGetAsEntry"],
    [DataTransferItem.prototype, "getAsFileSystemHandle"],
  ];
  const restorers = ways.map(([owner, name]) => {
    const own = Object.getOwnPropertyDescriptor(owner, name);
    if (!own) return () => {};
    const spy = new Proxy(own.get ?? own.value, noting);
    Object.defineProperty(owner, name, own.get ? { get: spy } : { value: spy });
    return () => Object.defineProperty(owner, name, own);
  });
  return () => {
    for (const restore of restorers) restore();
    return asked;
  };
})();
