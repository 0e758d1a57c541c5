// Where a student's code runs: this process's own globals, or a fresh context that leads nowhere.
'use strict';

const { Console } = require('console');
const { writeSync } = require('fs');
const vm = require('vm');

// These are in every context, and can call back after a case is over.
const OUTLIVING = ['Atomics', 'FinalizationRegistry', 'SharedArrayBuffer', 'WebAssembly'];
const PRINTING = ['log', 'info', 'debug', 'warn', 'error', 'dir', 'table', 'assert', 'group', 'groupEnd'];

/** Writes all of `data` to a descriptor. */
function send(descriptor, data) {
  const bytes = Buffer.from(data);
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(descriptor, bytes, at);
    } catch (error) {
      // A child process that shares the descriptor may have made it non-blocking.
      if (error.code !== 'EAGAIN') throw error;
    }
  }
}

/** The process's own realm, which is good for one case. */
function whole() {
  return { global: globalThis, context: undefined, adopt: (action) => action, reachOut() {} };
}

// Run inside each context, so that the functions which it makes belong to that context.
const adopter = new vm.Script('(action) => (...values) => action(...values)');
// An older Node puts a slow lookup behind each global, which these bindings get in front of.
const shortcuts = new vm.Script('let { Array, BigInt, Map, Math, Number, Object, Set, String, parseInt } = globalThis');
const ORDINARY = vm.constants?.DONT_CONTEXTIFY;
const ownGlobal = new vm.Script('globalThis');

/**
 * A context with the language's own globals and a console. Touching anything else of Node's calls
 * `reachOut`, which does not return.
 */
function fresh(reachOut) {
  const context = vm.createContext(ORDINARY ?? Object.create(null));
  if (!ORDINARY) shortcuts.runInContext(context);
  const global = ownGlobal.runInContext(context);
  const adopt = adopter.runInContext(context);
  const tripwire = { get: adopt(reachOut), set: adopt(reachOut), configurable: true };
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!(name in global) || OUTLIVING.includes(name)) Object.defineProperty(global, name, tripwire);
  }
  Object.defineProperty(global, 'global', { value: global, writable: true });

  const stream = (descriptor) => ({ write: (text) => send(descriptor, text) });
  let printer;
  const print = (name, values) => {
    printer ??= new Console({ stdout: stream(1), stderr: stream(2), ignoreErrors: false });
    printer[name](...values);
  };
  for (const name of Object.keys(global.console)) {
    global.console[name] = adopt(PRINTING.includes(name) ? (...values) => print(name, values) : reachOut);
  }
  return { global, context, adopt, reachOut };
}

module.exports = { send, whole, fresh };
