// For assert, with which Babel checks itself.

/** @param {unknown} isTrue */
function ok(isTrue) {
  if (!isTrue) {
    throw new Error("an assertion of the compiler does not hold");
  }
}

module.exports = Object.assign(ok, {
  ok,
  fail: () => ok(false),
  strictEqual: (/** @type {unknown} */ one, /** @type {unknown} */ other) => ok(one === other),
});
