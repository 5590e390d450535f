// An origin's local storage, session storage and IndexedDB, as JSON.
dw.storage = (() => {
  const settled = (request) => new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = request.onblocked = () => reject(request.error ?? new Error("the database is blocked"));
  });
  const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const toBytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

  // What JSON lacks becomes {$: kind, v: data}. A key that the page may not export cannot be saved, and throws.
  async function encode(value, depth = 0) {
    const all = (items) => Promise.all([...items].map((item) => encode(item, depth + 1)));
    const tagged = ($, v, more) => ({ $, v, ...more });
    if (depth > 60) throw new Error("a value holds itself, or is nested too deeply");
    if (value === undefined) return tagged("undefined");
    if (typeof value === "bigint") return tagged("BigInt", `${value}`);
    if (typeof value === "number" && !Number.isFinite(value)) return tagged("Number", `${value}`);
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return all(value);
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind === "Object") return tagged(kind, await all(Object.entries(value)));
    if (kind === "Map" || kind === "Set") return tagged(kind, await all(value));
    if (kind === "Date") return tagged(kind, value.getTime());
    if (kind === "RegExp") return tagged(kind, [value.source, value.flags]);
    if (kind === "ArrayBuffer") return tagged(kind, toBase64(new Uint8Array(value)));
    if (ArrayBuffer.isView(value)) return tagged(kind, toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)));
    if (value instanceof Blob) return tagged(kind, toBase64(new Uint8Array(await value.arrayBuffer())), { type: value.type, name: value.name });
    throw new Error(`a ${kind} cannot be saved`);
  }

  function decode(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(decode);
    const { $: kind, v, type, name } = value;
    switch (kind) {
      case "undefined": return undefined;
      case "BigInt": return BigInt(v);
      case "Number": return Number(v);
      case "Object": return Object.fromEntries(decode(v));
      case "Map": return new Map(decode(v));
      case "Set": return new Set(decode(v));
      case "Date": return new Date(v);
      case "RegExp": return new RegExp(...v);
      case "ArrayBuffer": return toBytes(v).buffer;
      case "Blob": return new Blob([toBytes(v)], { type });
      case "File": return new File([toBytes(v)], name, { type });
    }
    if (!/^(\w+Array|DataView)$/.test(kind)) throw new Error(`unknown kind of value: ${kind}`);
    return new globalThis[kind](toBytes(v).buffer);
  }

  async function readStore(db, name, skipped) {
    const store = db.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map((n) => store.index(n)).map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
    const [keys, values] = await Promise.all([settled(store.getAllKeys()), settled(store.getAll())]);
    const records = [];
    for (const [index, key] of keys.entries()) {
      await encode([key, values[index]]).then((record) => records.push(record), (error) => skipped.add(`IndexedDB ${db.name}/${name}: ${error.message}`));
    }
    return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records };
  }

  async function read() {
    const skipped = new Set();
    const pairs = (area) => Object.entries(area).map(([name, value]) => ({ name, value }));
    const state = { localStorage: pairs(localStorage), sessionStorage: pairs(sessionStorage), databases: [] };
    for (const { name, version } of await indexedDB.databases()) {
      const db = await settled(indexedDB.open(name));
      const stores = await Promise.all([...db.objectStoreNames].map((store) => readStore(db, store, skipped)));
      db.close();
      state.databases.push({ name, version, stores });
    }
    return { state, skipped: [...skipped] };
  }

  async function writeDatabase({ name, version, stores }) {
    await settled(indexedDB.deleteDatabase(name));
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, records } of stores) {
        const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        for (const [key, value] of records.map(decode)) store.put(value, keyPath === null ? key : undefined);
      }
    };
    (await settled(request)).close();
  }

  async function write(state) {
    for (const { name, value } of state.localStorage ?? []) localStorage.setItem(name, value);
    for (const { name, value } of state.sessionStorage ?? []) sessionStorage.setItem(name, value);
    for (const database of state.databases ?? []) await writeDatabase(database);
  }

  // Storage in a cross-site frame is kept apart for each top site, so it is reached through a frame again.
  function embed(url) {
    document.body.append(Object.assign(document.createElement("iframe"), { src: url }));
  }

  return { embed, read, write };
})();
