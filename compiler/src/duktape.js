// Plug-ins for what Duktape lacks, or does in a way of its own.
import * as t from "@babel/types";
import { Fault } from "./fault.js";

/**
 * @param {t.Node} node
 * @param {string} what
 */
function refuse(node, what) {
  throw new Fault(node, `scripts have no ${what}`);
}

/** @param {import("@babel/traverse").NodePath} path */
function refuseAtTopLevel(path) {
  if (!path.getFunctionParent()?.node.loc) {
    refuse(path.node, "top-level await");
  }
}

/** Runs before any other, so that it sees the source as it was written. */
export const refusals = {
  /** @type {import("@babel/traverse").Visitor} */
  visitor: {
    BigIntLiteral: ({ node }) => refuse(node, "BigInt"),
    ImportExpression: ({ node }) => refuse(node, "import()"),
    WithStatement: ({ node }) => refuse(node, "with statement, since they run in strict mode"),
    MetaProperty: ({ node }) => void (node.meta.name === "import" && refuse(node, "import.meta")),
    AwaitExpression: refuseAtTopLevel,
    ForOfStatement: (path) => void (path.node.await && refuseAtTopLevel(path)),
    RegExpLiteral({ node }) {
      const [flag] = /[dy]/.exec(node.flags) ?? [];
      if (flag) {
        refuse(node, `regular expression with the flag ${flag}`);
      }
      if (/\(\?<[=!]/.test(node.pattern.replace(/\\.|\[(\\.|[^\]\\])*\]/g, "_"))) {
        refuse(node, "lookbehind in regular expressions");
      }
    },
    // Spelt afresh, they have no separators, and no octal digits that strict mode forbids.
    NumericLiteral: ({ node }) => void delete node.extra,
    StringLiteral: ({ node }) => void delete node.extra,
  },
};

/** In a literal, Duktape makes `__proto__` an ordinary property. */
export const prototypeKeys = {
  /** @type {import("@babel/traverse").Visitor} */
  visitor: {
    ObjectExpression(path) {
      const { properties } = path.node;
      const index = properties.findIndex(
        (each) =>
          t.isObjectProperty(each, { computed: false, shorthand: false }) &&
          (t.isIdentifier(each.key, { name: "__proto__" }) ||
            t.isStringLiteral(each.key, { value: "__proto__" })),
      );
      if (index >= 0) {
        const [{ value }] = /** @type {[t.ObjectProperty]} */ (properties.splice(index, 1));
        const setter = t.memberExpression(t.identifier("Object"), t.identifier("setPrototypeOf"));
        path.replaceWith(
          t.callExpression(setter, [path.node, /** @type {t.Expression} */ (value)]),
        );
      }
    },
  },
};

/**
 * Duktape's Reflect.get, set and construct take no receiver or new.target. Babel's helpers have ways
 * of their own, once they find these absent.
 * @param {t.Node} helper
 */
export function avoidReflect(helper) {
  t.traverseFast(helper, (node) => {
    if (t.isMemberExpression(node) && t.matchesPattern(node, "Reflect", true)) {
      if (t.isIdentifier(node.property) && /^(get|set|construct)$/.test(node.property.name)) {
        node.object = t.objectExpression([]);
      }
    }
  });
}
