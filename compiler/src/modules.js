// Makes a source the body of one function, with no imports or exports.
import * as t from "@babel/types";
import { Fault } from "./fault.js";

/** @param {string} name */
const onGlobal = (name) => t.memberExpression(t.identifier("globalThis"), t.identifier(name));

/**
 * The modules "CSP" and "OKO" stand for the global of the same name.
 * @param {t.ImportDeclaration} statement
 */
function bindImports({ source, specifiers }) {
  return specifiers.map((specifier) => {
    let value = onGlobal(source.value);
    if (specifier.type === "ImportSpecifier") {
      const { imported } = specifier;
      const name = imported.type === "Identifier" ? imported.name : imported.value;
      if (name === "Log") {
        value = t.memberExpression(value, t.identifier(name));
      } else if (name !== "default") {
        throw new Fault(specifier, `"${source.value}" has no export named "${name}"`);
      }
    }
    return t.variableDeclaration("const", [t.variableDeclarator(specifier.local, value)]);
  });
}

/**
 * Nothing imports a script, so only the declaration or the expression of an export remains.
 * @param {t.Statement} statement
 * @returns {t.Statement[]}
 */
function withoutExport(statement) {
  if (!t.isImportOrExportDeclaration(statement)) {
    return [statement];
  }
  const inner = "declaration" in statement ? statement.declaration : undefined;
  if (!inner) {
    return [];
  }
  if (t.isDeclaration(inner) && !("id" in inner && inner.id === null)) {
    return [inner];
  }
  return [t.expressionStatement(t.toExpression(/** @type {t.Expression} */ (inner)))];
}

/**
 * A callback may be named by a string. In plain ES5 a top-level function is a global, so function
 * declarations and the variables that a string names are made globals here too.
 * @param {t.Statement[]} body
 * @param {string} source
 */
export function findCallbacks(body, source) {
  const quoted = new Set(source.match(/["'`][\w$]+(?=["'`])/g)?.map((word) => word.slice(1)));
  /** @param {"FunctionDeclaration" | "VariableDeclaration"} type */
  const namesOf = (type) =>
    body
      .flatMap(withoutExport)
      .filter((node) => node.type === type && !node.declare)
      .flatMap((node) => Object.keys(t.getOuterBindingIdentifiers(node)));
  return {
    functions: namesOf("FunctionDeclaration"),
    variables: namesOf("VariableDeclaration").filter((name) => quoted.has(name)),
  };
}

/** @param {string[]} names */
function expose(names) {
  return names.map((name) =>
    t.ifStatement(
      t.binaryExpression(
        "===",
        t.unaryExpression("typeof", t.identifier(name)),
        t.stringLiteral("function"),
      ),
      t.expressionStatement(t.assignmentExpression("??=", onGlobal(name), t.identifier(name))),
    ),
  );
}

/**
 * @param {t.Program} program
 * @param {string} source
 */
export function enclose(program, source) {
  /** @type {t.Statement[]} */
  const imports = [];
  /** @type {t.Statement[]} */
  const body = [];
  for (const statement of program.body) {
    const from = "source" in statement ? statement.source?.value : undefined;
    if (from !== undefined && from !== "CSP" && from !== "OKO") {
      const advice = "a script that imports files must go through syntity-script";
      throw new Fault(statement, `there is no module ${JSON.stringify(from)}: ${advice}`);
    }
    imports.push(...(statement.type === "ImportDeclaration" ? bindImports(statement) : []));
    body.push(...withoutExport(statement));
  }
  const { functions, variables } = findCallbacks(body, source);
  const block = t.blockStatement([...imports, ...expose(functions), ...body, ...expose(variables)]);
  const call = t.memberExpression(t.functionExpression(null, [], block), t.identifier("call"));
  const self = program.sourceType === "module" ? [] : [t.thisExpression()];
  program.body = [t.expressionStatement(t.callExpression(call, self))];
  // Every script runs in strict mode.
  program.directives = [t.directive(t.directiveLiteral("use strict"))];
  program.sourceType = "script";
  program.interpreter = null;
}
