const { median } = require('./stats.js');

const numbers = require('fs').readFileSync(0, 'utf8').trim().split(/\s+/).map(Number);
console.log(`median: ${median(numbers).toFixed(1)}`);
