// The server. `main.js shared` does any number of calls, each in a fresh context; `main.js alone`
// does one case of any kind with all of Node. `check FILE...` and `needs MODULE...` run nothing.
'use strict';

const { readSync } = require('fs');
const path = require('path');
const { call } = require('./call');
const { failure } = require('./failure');
const { Loader } = require('./loader');
const { run } = require('./program');
const { send, fresh, whole } = require('./realm');
const { reader, encode } = require('./wire');

const RESULT = 3;
const SOCKET = 6;
const halt = process.reallyExit.bind(process);
const immediate = setImmediate;

function reply(tag, value) {
  send(RESULT, encode(tag) + value);
}

function receive(length) {
  const bytes = Buffer.allocUnsafe(length);
  for (let at = 0; at < length; ) {
    const count = readSync(SOCKET, bytes, at, length - at, null);
    if (count === 0) halt(0);
    at += count;
  }
  return bytes;
}

/** Waits for a request, and gives its plan, a loader for its files, and a reader of the rest. */
function accept(realm) {
  send(SOCKET, 'ready\n');
  let length = '';
  while (!length.endsWith('\n')) length += receive(1);
  const next = reader(receive(Number(length)));
  const plan = JSON.parse(next(globalThis));
  const declared = new Map(plan.declared.map(([file, names]) => [path.resolve(file), names]));
  const loader = new Loader(realm, declared);
  if (plan.token || declared.size > 1) loader.shareNames();
  return { plan, loader, next };
}

const absolute = (files) => files.map((file) => path.resolve(file));

/** Resolves once every promise that needs no timer or input has done its work. */
const settled = () => new Promise(immediate);

async function serveShared() {
  const giveUp = () => {
    reply('alone', encode(''));
    halt(0);
  };
  process.on('unhandledRejection', giveUp);
  for (;;) {
    const { plan, loader, next } = accept(fresh(giveUp));
    let answer;
    call(loader, absolute(plan.search), next).then((given) => (answer = given));
    await settled();
    if (!answer) giveUp();
    reply(...answer);
  }
}

async function serveAlone() {
  const { plan, loader, next } = accept(whole());
  const main = path.resolve(plan.main ?? __filename);
  process.argv.splice(1, Infinity, main, ...plan.args);
  // A child that the program forks should not get our flags.
  process.execArgv.length = 0;
  if (plan.main) return run(loader, { main, token: plan.token, staff: absolute(plan.staff) }, reply);
  const finish = (tag, value) => {
    reply(tag, value);
    halt(0);
  };
  process.on('beforeExit', () => finish('failed', encode('the promise was never resolved or rejected')));
  process.on('uncaughtExceptionMonitor', (thrown) => {
    if (process.listenerCount('uncaughtException') > 0) return;
    const [tag, text] = failure(thrown, 'failed');
    finish(tag, encode(text));
  });
  const answer = await call(loader, absolute(plan.search), next);
  await settled();
  finish(...answer);
}

function check(...files) {
  const loader = new Loader(whole(), new Map());
  try {
    absolute(files).forEach((file) => loader.unit(file));
  } catch (thrown) {
    send(2, failure(thrown, 'syntax')[1]);
    halt(1);
  }
}

function needs(...modules) {
  const { resolve } = require('module').createRequire(path.resolve('test.js'));
  for (const name of modules) {
    try {
      resolve(name);
    } catch {
      send(2, `Node cannot find the module ${name}`);
      halt(1);
    }
  }
}

// Node writes to a pipe later if it is full, and what is still waiting is lost on exit.
function blockOnOutput() {
  for (const name of ['stdout', 'stderr']) {
    const { get } = Object.getOwnPropertyDescriptor(process, name);
    const blocking = () => {
      const stream = get();
      stream._handle?.setBlocking?.(true);
      Object.defineProperty(process, name, { get });
      return stream;
    };
    Object.defineProperty(process, name, { get: blocking });
  }
}

const [role, ...files] = process.argv.slice(2);
blockOnOutput();
({ shared: serveShared, alone: serveAlone, check, needs })[role](...files);
