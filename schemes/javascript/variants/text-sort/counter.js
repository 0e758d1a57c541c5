class Counter {
  #total = 0;

  add(amount) {
    this.#total += amount;
  }

  total() {
    return this.#total;
  }
}

module.exports = { Counter };
