// The commonest built-ins that Duktape lacks, in ES5. Any one module of core-js adds over 200 kB to
// a script's heap, which is much to pay for a spread or an `includes`.

/**
 * @param {string} object
 * @param {string} key An expression.
 * @param {string} value
 */
function define(object, key, value) {
  const text = value.replace(/\s+/g, " ");
  return `Object.defineProperty(${object}, ${key}, {value: ${text}, writable: true, configurable: true});`;
}

/** @param {string} found @param {string} absent */
const search = (found, absent) => `function (test, self) {
  for (var i = 0, n = this.length; i < n; i++) {
    var item = this[i];
    if (test.call(self, item, i, this)) return ${found};
  }
  return ${absent};
}`;

/** @param {string} result */
const pad = (result) => `function (length, filler) {
  var text = String(this), missing = Math.trunc(length) - text.length;
  filler = filler === undefined ? " " : String(filler);
  if (!(missing > 0) || !filler) return text;
  var padding = filler.repeat(Math.ceil(missing / filler.length)).slice(0, missing);
  return ${result};
}`;

/** @param {string} item */
const list = (item) => `function (object) {
  return Object.keys(object).map(function (key) { return ${item}; });
}`;

/** Counts from the end for a negative index. @param {string} name */
const place = (name) => `(${name} = Math.trunc(${name}) || 0) < 0
  ? Math.max(this.length + ${name}, 0) : Math.min(${name}, this.length)`;

/** By the names of the modules that they stand in for. */
export const SMALL_POLYFILLS = new Map([
  ["es.array.find", define("Array.prototype", '"find"', search("item", "undefined"))],
  ["es.array.find-index", define("Array.prototype", '"findIndex"', search("i", "-1"))],
  ["es.object.entries", define("Object", '"entries"', list("[key, object[key]]"))],
  ["es.object.values", define("Object", '"values"', list("object[key]"))],
  ["es.string.pad-end", define("String.prototype", '"padEnd"', pad("text + padding"))],
  ["es.string.pad-start", define("String.prototype", '"padStart"', pad("padding + text"))],
  [
    "es.array.includes",
    define(
      "Array.prototype",
      '"includes"',
      `function (wanted, start) {
        for (var i = ${place("start")}; i < this.length; i++) {
          if (this[i] === wanted || Object.is(this[i], wanted)) return true;
        }
        return false;
      }`,
    ),
  ],
  [
    "es.array.fill",
    define(
      "Array.prototype",
      '"fill"',
      `function (value, start, end) {
        end = end === undefined ? this.length : ${place("end")};
        for (var i = ${place("start")}; i < end; i++) this[i] = value;
        return this;
      }`,
    ),
  ],
  [
    "es.array.from",
    define(
      "Array",
      '"from"',
      `function (source, change, self) {
        var items = [];
        function add(item) { items.push(change ? change.call(self, item, items.length) : item); }
        if (source[Symbol.iterator]) {
          for (var walk = source[Symbol.iterator](), step; !(step = walk.next()).done;) add(step.value);
        } else {
          for (var i = 0; i < Math.trunc(source.length); i++) add(source[i]);
        }
        return items;
      }`,
    ),
  ],
  [
    "es.string.iterator",
    define(
      "String.prototype",
      "Symbol.iterator",
      `function () {
        var text = String(this), at = 0, walk = {};
        walk.next = function () {
          if (at >= text.length) return {value: undefined, done: true};
          var value = text.substr(at, text.codePointAt(at) > 0xffff ? 2 : 1);
          at += value.length;
          return {value: value, done: false};
        };
        walk[Symbol.iterator] = function () { return walk; };
        return walk;
      }`,
    ),
  ],
]);
