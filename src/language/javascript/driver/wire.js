// Values to and from the wire format.
'use strict';

const { inspect, types } = require('util');

// Taken now, because the code under test may replace any of them.
const { Buffer, BigInt, Number, String } = globalThis;
const { defineProperty, keys } = Object;
const { isArray } = Array;

const EXACT_LIMIT = 2n ** 53n;
const MAX_DEPTH = 400;

/** Returns a function that reads the next value of `bytes`. */
function reader(bytes) {
  let at = 0;
  // Arrays and maps are made by `global`'s constructors, so that `instanceof` holds there.
  return function next(global) {
    const tag = String.fromCharCode(bytes[at]);
    const end = bytes.indexOf(59, at);
    const header = bytes.latin1Slice(at + 1, end);
    at = end + 1;
    switch (tag) {
      case 'n':
        return null;
      case 't':
      case 'f':
        return tag === 't';
      case 'i':
        return integer(header);
      case 'd':
        return Buffer.from(header, 'hex').readDoubleBE();
      case 'q':
        return header.split('/').map(Number).reduce((above, below) => above / below);
      case 'c':
        return String.fromCodePoint(Number(header));
      case 's':
      case 'y':
        at += Number(header);
        return bytes.utf8Slice(end + 1, at);
      case 'm':
        return map(Array.from({ length: Number(header) }, () => [next(global), next(global)]), global);
      default: {
        const items = new global.Array();
        for (let left = Number(header); left > 0; left--) items.push(next(global));
        return tag === 'e' ? new global.Set(items) : items;
      }
    }
  };
}

function integer(digits) {
  if (digits.length < 16) return Number(digits);
  const exact = BigInt(digits);
  return exact > EXACT_LIMIT || exact < -EXACT_LIMIT ? exact : Number(exact);
}

function map(entries, global) {
  if (entries.some(([key]) => typeof key !== 'string')) return new global.Map(entries);
  const object = new global.Object();
  // Assigning would lose a key named __proto__.
  for (const [key, value] of entries) {
    defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
  }
  return object;
}

function text(tag, body) {
  return `${tag}${Buffer.byteLength(body)};${body}`;
}

function opaque(value) {
  return text('o', inspect(value, { depth: 0, breakLength: Infinity }));
}

function number(value) {
  // A whole number goes exactly, so that no tolerance forgives digits lost past 2^53.
  if (Number.isInteger(value)) return `i${BigInt(value)};`;
  const bits = Buffer.alloc(8);
  bits.writeDoubleBE(value);
  return `d${bits.toString('hex')};`;
}

const NOT_DATA = [
  types.isDate,
  types.isRegExp,
  types.isNativeError,
  types.isPromise,
  types.isBoxedPrimitive,
  types.isGeneratorObject,
  types.isMapIterator,
  types.isSetIterator,
  types.isWeakMap,
  types.isWeakSet,
  types.isAnyArrayBuffer,
];

/** `value` in the wire format. `inside` holds the containers that it is part of. */
function encode(value, inside = new Set()) {
  if (value === null || value === undefined) return 'n;';
  if (typeof value === 'boolean') return value ? 't;' : 'f;';
  if (typeof value === 'number') return number(value);
  if (typeof value === 'bigint') return `i${value};`;
  // Half of a surrogate pair has no UTF-8 form.
  if (typeof value === 'string') return /\p{Surrogate}/u.test(value) ? opaque(value) : text('s', value);
  if (typeof value !== 'object') return opaque(value);
  if (inside.has(value)) return text('o', '[Circular]');
  if (inside.size >= MAX_DEPTH) return text('o', '[nested too deeply]');
  inside.add(value);
  const encoded = container(value, inside);
  inside.delete(value);
  return encoded;
}

function container(value, inside) {
  let body = '';
  let count = 0;
  if (isArray(value) || types.isTypedArray(value) || types.isSet(value)) {
    for (const item of value) {
      body += encode(item, inside);
      count++;
    }
    return `${types.isSet(value) ? 'e' : 'l'}${count};${body}`;
  }
  if (NOT_DATA.some((is) => is(value)) || typeof value.next === 'function') return opaque(value);
  for (const [key, item] of types.isMap(value) ? value : keys(value).map((key) => [key, value[key]])) {
    body += encode(key, inside) + encode(item, inside);
    count++;
  }
  return `m${count};${body}`;
}

module.exports = { reader, encode };
