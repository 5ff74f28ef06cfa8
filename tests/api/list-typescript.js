// Prints the API that files of type declarations export, a line for each member.
//
//     node list-typescript.js LABEL=FILE...
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseSync, traverse } from "@babel/core";

/** A new member would hide a schema's property of that name. */
const CLOSED = new Set(["Component"]);

/** Users write objects of these types, so a new member must be optional. */
const SUPPLIED = /Options$|^(Carrying|Query|TypedComponent|TypedInterface)$/;

const modules = new Map();
const listed = new Set();

const nameOf = (node) => (node.id ?? node.declarations?.[0].id)?.name;

const isTypeOnly = (node) => (node.exportKind ?? node.importKind) === "type";

/** The names that a statement imports or exports without their values. */
function typeOnlyNames(statement) {
  return (statement.specifiers ?? [])
    .filter((specifier) => isTypeOnly(statement) || isTypeOnly(specifier))
    .map(({ exported, local }) => (exported ?? local).name);
}

/** Gives a file's declarations, and where each name that it takes from another file comes from. */
function load(file) {
  if (!modules.has(file)) {
    const source = readFileSync(file, "utf8");
    const parserOpts = { plugins: [["typescript", { dts: true }]] };
    const { program } = parseSync(source, { parserOpts, babelrc: false, configFile: false });
    const module = { source, body: program.body, exports: [], origins: new Map() };
    module.typeOnly = new Set(program.body.flatMap(typeOnlyNames));
    for (const statement of program.body) {
      const from = statement.source?.value.replace(/\.js$/, ".d.ts");
      for (const { local, imported, exported } of from ? statement.specifiers : []) {
        const origin = [resolve(dirname(file), from), (imported ?? local).name];
        module.origins.set((exported ?? local).name, origin);
      }
      if (statement.type === "ExportNamedDeclaration") {
        const names = statement.specifiers.map(({ exported }) => exported.name);
        module.exports.push(...(statement.declaration ? [nameOf(statement.declaration)] : names));
      }
    }
    modules.set(file, module);
  }
  return modules.get(file);
}

/** Gives the module that declares a name, and its declarations: several for overloads. */
function find(module, name) {
  if (module.origins.has(name)) {
    const [file, original] = module.origins.get(name);
    return find(load(file), original);
  }
  const all = module.body.map((statement) => statement.declaration ?? statement);
  return [module, all.filter((node) => nameOf(node) === name)];
}

/** Whether a name exists when the program runs, as `new` and `instanceof` need. */
function isValue(module, name) {
  if (module.typeOnly.has(name)) {
    return false;
  }
  if (module.origins.has(name)) {
    const [file, original] = module.origins.get(name);
    return isValue(load(file), original);
  }
  const [, nodes] = find(module, name);
  return nodes.some(({ type }) => !/^TS(Interface|TypeAlias)Declaration$/.test(type));
}

function spell(module, start, end) {
  const text = module.source.slice(start, end).replace(/\/\*.*?\*\/|^\s*\/\/[^\n]*/gms, "");
  return text
    .replace(/\s+/g, " ")
    .replace(/\( /g, "(")
    .replace(/,? \)/g, ")")
    .replace(/^declare |[ ;]+$/g, "");
}

/** An optional parameter has a line of its own, so that one more is an addition. */
function* signatureLines(module, node) {
  const all = node.params ?? node.parameters ?? [];
  const optional = all.filter((parameter) => parameter.optional);
  if (optional.length === 0) {
    yield spell(module, node.start, node.end);
    return;
  }
  const required = all.filter((parameter) => !parameter.optional);
  const inside = required.map(({ start, end }) => spell(module, start, end)).join(", ");
  const tail = spell(module, all.at(-1).end, node.end).replace(/^,? ?/, "");
  yield spell(module, node.start, all[0].start) + inside + tail;
  for (const parameter of optional) {
    const name = (node.id ?? node.key)?.name;
    yield `${name} takes ${all.indexOf(parameter)}: ${spell(module, parameter.start, parameter.end)}`;
  }
}

/** The members of a union, or the names of one of the C API's enums. */
function alternatives(module, type) {
  const text = spell(module, type.start, type.end);
  const [, namespace, table] = /^keyof typeof (?:(\w+)\.)?(\w+)$/.exec(text) ?? [];
  if (table) {
    const [, [node]] = find(namespace ? load(module.origins.get(namespace)[0]) : module, table);
    const { members } = node.declarations[0].id.typeAnnotation.typeAnnotation;
    return members.map(({ key }) => `"${key.name}"`);
  }
  return type.type === "TSUnionType"
    ? type.types.flatMap((one) => alternatives(module, one))
    : [text];
}

/** Names the members of a type that one more would break. */
function* closingLines(module, node, members) {
  const name = nameOf(node);
  if (node.type === "ClassDeclaration" && CLOSED.has(name)) {
    const names = members.map(({ key }) => key.name).filter(Boolean);
    yield `${name} has only ${names.sort().join(", ")}`;
  } else if (node.type === "TSInterfaceDeclaration" && SUPPLIED.test(name)) {
    const required = members.filter(({ optional }) => !optional);
    const names = required.map((one) => one.key?.name ?? spell(module, one.start, one.end));
    yield `${name} requires only (${names.sort().join(", ")})`;
  }
}

function* declarationLines(module, node) {
  const name = nameOf(node) ?? node.id?.value;
  if (node.type === "TSTypeAliasDeclaration") {
    const head = spell(module, node.start, (node.typeParameters ?? node.id).end);
    yield* alternatives(module, node.typeAnnotation).map((one) => `${head} may be ${one}`);
  } else if (node.body) {
    yield spell(module, node.start, node.body.start);
    const members = node.body.body.filter(({ key }) => key?.type !== "PrivateName");
    for (const member of members) {
      for (const line of declarationLines(module, member.declaration ?? member)) {
        yield `${name}: ${line}`;
      }
    }
    yield* closingLines(module, node, members);
  } else {
    yield* signatureLines(module, node);
  }
}

/** Lists a name, and queues the types that it names. */
function list(label, from, name, reached) {
  const [module, nodes] = find(from, name);
  for (const node of nodes.filter((one) => !listed.has(one))) {
    listed.add(node);
    for (const line of declarationLines(module, node)) {
      console.log(`${label} ${line}`);
    }
    const enter = ({ node: { typeName, expression } }) => {
      const named = (typeName ?? expression)?.name;
      if (named) {
        reached.push([module, named]);
      }
    };
    traverse(node, { noScope: true, enter });
  }
}

const reached = [];
for (const [label, file] of process.argv.slice(2).map((argument) => argument.split(/=(.*)/))) {
  const module = load(resolve(file));
  for (const name of module.exports) {
    console.log(`${label} exports ${name}`);
    if (isValue(module, name)) {
      console.log(`${label} exports ${name} as a value`);
    }
    list(label, module, name, reached);
  }
  // A file that exports nothing declares globals.
  for (const node of module.exports.length === 0 ? module.body : []) {
    console.log([...declarationLines(module, node)].join("\n"));
  }
}
for (const [module, name] of reached) {
  list("(not exported)", module, name, reached);
}
