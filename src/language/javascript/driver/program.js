// Runs a student's program or a staff main, and reports how it ended.
'use strict';

const { readFileSync } = require('fs');
const { failure } = require('./failure');
const { send } = require('./realm');
const { encode } = require('./wire');

const exit = process.exit.bind(process);
const halt = process.reallyExit.bind(process);

/** The two innermost frames beneath `callee`. */
function framesBeneath(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 2 });
  Error.captureStackTrace(holder, callee);
  const frames = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return frames;
}

/**
 * The promises that staff's `await` or `then` is waiting on. Node exits with 0 once nothing is
 * left that could settle them, though the checks that follow have never run.
 */
function watchPromises(staff) {
  const waiting = new Set();
  const init = (promise, parent) => {
    if (!parent) return;
    const [first, second] = framesBeneath(init);
    const caller = first?.getFunctionName() === 'then' ? second : first;
    if (staff.includes(caller?.getFileName())) waiting.add(promise);
  };
  const done = (promise) => waiting.delete(promise);
  require('v8').promiseHooks.createHook({ init, before: done, settled: done });
  return waiting;
}

/**
 * Calls `finished` if the staff main runs out of work, or itself exits, with code 0. Its argument
 * says whether the test was left waiting.
 */
function watchStaff(main, staff, finished) {
  // The student's code shares these with the staff's.
  const assert = require('assert');
  [assert, assert.strict].forEach(Object.freeze);
  // Watching slows every promise down.
  const waiting = /\bawait\b|\.then\b/.test(readFileSync(main, 'utf8')) ? watchPromises(staff) : new Set();
  let trusted = false;
  const watchedExit = (...code) => {
    idle = false;
    trusted = staff.includes(framesBeneath(watchedExit)[0]?.getFileName());
    exit(...code);
  };
  Object.defineProperty(process, 'exit', { get: () => watchedExit, set() {}, configurable: false });
  let idle = false;
  const onIdle = () => {
    // Only Node's own event loop emits with no frame beneath it.
    trusted = idle = framesBeneath(process.emit).length === 0;
  };
  process.on('beforeExit', onIdle);
  process.on('exit', (code) => trusted && code === 0 && finished(idle && waiting.size > 0));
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
    watchStaff(main, staff, (stalled) => {
      if (stalled) reply('raised', encode('the test was left waiting for a promise that never settles'));
      else reply('returned', encode(token));
    });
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
