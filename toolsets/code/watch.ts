/** The global that stands for `in`, which would otherwise find every watched name in every object. */
export const HAS = '__has';

/**
 * Runs inside QuickJS, and reports each read of a name from a value that lacks it. The trap is a getter on
 * `Object.prototype`, so it sees results, their copies and what is built from them, and costs nothing for a field that
 * is there. A name that is often missed is sampled.
 */
export const WATCH = String.raw`(code, names, report) => {
  const { keys, getPrototypeOf, hasOwn, prototype: root } = Object, { defineProperty, has } = Reflect;
  // The engine itself looks for these.
  const isReserved = (name) => name in root || /^(then|toJSON|get|set)$/.test(name) ||
    (/^(value|writable|enumerable|configurable)$/.test(name) && /defineProp|Object\.create/.test(code));
  const watched = new Set(names.filter((name) => !isReserved(name)));
  const holderOf = (value) => {
    if (Array.isArray(value)) return 'an array';
    if (value instanceof Promise) return 'a promise';
    if (typeof value !== 'object') return typeof value === 'function' ? undefined : 'a ' + typeof value;
    return getPrototypeOf(value) === root ? keys(value).slice(0, 200) : undefined;
  };
  // A watched name must not become a global variable.
  Object.setPrototypeOf(globalThis, Object.create(null, Object.getOwnPropertyDescriptors(root)));
  for (const name of watched) {
    const told = new Set();
    let misses = 0;
    defineProperty(root, name, {
      __proto__: null,
      configurable: true,
      get() {
        'use strict';
        if (++misses > 1000 && misses % 101 !== 0) return;
        const holder = holderOf(this);
        if (holder && told.size < 30 && told.size < told.add(String(holder)).size) report(name, holder);
      },
      set(value) {
        defineProperty(this, name, { __proto__: null, value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
  const isHeld = (value, key) => value !== null && value !== root && (hasOwn(value, key) || isHeld(getPrototypeOf(value), key));
  Reflect.has = (value, key) => has(value, key) && (!watched.has(key) || isHeld(value, key));
  defineProperty(globalThis, '${HAS}', { __proto__: null, value: (key, value) => Reflect.has(value, key) });
}`;
