// Words what was thrown for a student, without our frames or Node's.
'use strict';

const { inspect, types } = require('util');
const { compileErrors } = require('./loader');

const WORK = `${process.cwd()}/`;
const MAX_FRAMES = 8;

/** The reply's tag and text for `thrown`. `tag` is for an ordinary error. */
function failure(thrown, tag) {
  if (!types.isNativeError(thrown)) return [tag, `threw ${inspect(thrown)}`];
  const lines = `${thrown.stack}`.split('\n');
  const isFrame = (line) => /^ {4}at /.test(line);
  const local = (kept) => kept.join('\n').replaceAll(WORK, '').trimEnd();
  if (compileErrors.has(thrown)) return ['syntax', local(lines.filter((line) => !isFrame(line)))];
  const frames = lines.filter((line) => isFrame(line) && line.includes(WORK)).slice(0, MAX_FRAMES);
  const message = `${thrown.message}`.replace(/\nRequire stack:[^]*/, '');
  const full = message === 'Array buffer allocation failed';
  return [full ? 'memory' : tag, local([`${thrown.name}: ${message}`, ...frames])];
}

module.exports = { failure };
