// Runs a student's program or a staff main, and reports how it ended.
'use strict';

const { failure } = require('./failure');
const { send } = require('./realm');
const { encode } = require('./wire');

const exit = process.exit.bind(process);
const halt = process.reallyExit.bind(process);

/** The file of the function that called `callee`. */
function callerOf(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames[0]?.getFileName(), stackTraceLimit: 1 });
  Error.captureStackTrace(holder, callee);
  const file = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return file;
}

/** Calls `finished` if the staff main runs out of work, or itself exits, with code 0. */
function watchStaff(staff, finished) {
  // The student's code shares these with the staff's.
  const assert = require('assert');
  [assert, assert.strict].forEach(Object.freeze);
  let trusted = false;
  const watchedExit = (...code) => {
    trusted = staff.includes(callerOf(watchedExit));
    exit(...code);
  };
  Object.defineProperty(process, 'exit', { get: () => watchedExit, set() {}, configurable: false });
  const onIdle = () => {
    // Only Node's own event loop emits with no frame beneath it.
    trusted = callerOf(process.emit) === undefined;
  };
  process.on('beforeExit', onIdle);
  process.on('exit', (code) => trusted && code === 0 && finished());
}

/** Runs `main`. With a `token`, that is a staff main, and `staff` lists the files that are staff's. */
function run(loader, { main, token, staff }, reply) {
  const crash = (thrown) => {
    const [tag, text] = failure(thrown, 'raised');
    reply(tag, encode(text));
    send(2, `${text}\n`);
    halt(1);
  };
  let loaded = false;
  if (token) {
    process.on('unhandledRejection', crash);
    watchStaff(staff, () => reply('returned', encode(token)));
  }
  process.on('uncaughtExceptionMonitor', (thrown) => {
    if (token || process.listenerCount('uncaughtException') === 0) crash(thrown);
  });
  process.on('beforeExit', () => {
    if (loaded) return;
    // Node's own code for a top-level `await` that never finishes.
    process.exitCode ||= 13;
  });
  loader.main = main;
  const start = async () => {
    loader.unit(main);
    // `require` cannot wait for an ES module, so those are loaded first.
    for (const file of loader.declared.keys()) {
      if (loader.isModule(file)) await loader.load(file);
    }
    if (loader.unit(main).esm) {
      await loader.load(main);
      loaded = true;
    } else {
      loaded = true;
      // As under Node, the file runs outside any promise, so its ticks come before its microtasks.
      setImmediate(() => loader.require(main));
    }
  };
  start().catch(crash);
}

module.exports = { run };
