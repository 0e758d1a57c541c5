// Finds the student's function and calls it.
'use strict';

const { failure } = require('./failure');
const { send } = require('./realm');
const { encode } = require('./wire');

const MESSAGE = 4;

const isFunction = (value) => typeof value === 'function';

/** The function called `name` that a loaded file exports or declares. */
function offered(loader, file, exports, name) {
  const own = (holder) => (Object.hasOwn(Object(holder), name) ? holder[name] : undefined);
  for (const holder of [exports, exports?.default]) {
    if (isFunction(own(holder))) return own(holder).bind(holder);
  }
  const declared = loader.binding(loader.unit(file), name);
  if (isFunction(declared)) return declared;
  // A lone export that was given another name is another function.
  return [exports, exports?.default].find((lone) => isFunction(lone) && ['', 'default', name].includes(lone.name));
}

/** Either the function, or the names of those that there are. */
async function find(loader, files, name) {
  const { global } = loader.realm;
  const builtIn = Object.getOwnPropertyDescriptor(global, name)?.value;
  const others = new Set();
  for (const file of files) {
    const { exports } = await loader.load(file);
    send(MESSAGE, 'loaded');
    const unit = loader.unit(file);
    const assigned = Object.getOwnPropertyDescriptor(global, name)?.value;
    const declared = loader.binding(unit, name);
    let found = offered(loader, file, exports, name);
    if (isFunction(assigned) && assigned !== builtIn) found ??= assigned;
    if (found) return { found };
    if (declared !== undefined && !isFunction(declared)) others.add(`${name}, which is not a function`);
    unit.names.filter((other) => isFunction(loader.binding(unit, other))).forEach((other) => others.add(other));
    for (const [other, value] of Object.entries(Object(exports))) {
      if (isFunction(value)) others.add(other === 'default' ? value.name : other);
    }
    if (isFunction(exports)) others.add(exports.name);
  }
  return { others: [...others] };
}

/** Does the request that `next` reads, and gives the reply's tag and its encoded value. */
async function call(loader, files, next) {
  const { global } = loader.realm;
  const [name, inPlace, values] = [next(global), next(global), next(global)];
  // A `var` inside a block is at the top level too, though it is not listed.
  if (!(name in global)) files.forEach((file) => loader.declared.get(file).push(name));
  let stage = 'failed';
  try {
    const { found, others } = await find(loader, files, name);
    if (!found) {
      return ['missing', encode(`expected a function named ${name}, found ${others.join(', ') || 'none'}`)];
    }
    stage = 'raised';
    const result = await found(...values);
    stage = 'failed';
    const changed = inPlace === 1 || (inPlace === 2 && (result === undefined || result === null));
    return ['value', encode(changed ? values[0] : result)];
  } catch (thrown) {
    const [tag, text] = failure(thrown, stage);
    return [tag, encode(text)];
  }
}

module.exports = { call };
