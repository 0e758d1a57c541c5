const assert = require('assert');
const { Counter } = require('./counter.js');

const first = new Counter();
const second = new Counter();
first.add(2);
first.add(3);
assert.strictEqual(first.total(), 5);
assert.strictEqual(second.total(), 0, 'adding to one counter changed another');
