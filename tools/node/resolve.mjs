/**
 * Resolves the syntity package as if the importer were in this repository, wherever it is.
 * @type {import("node:module").ResolveHook}
 */
export function resolve(specifier, context, nextResolve) {
  const isOurs = specifier === "syntity" || specifier.startsWith("syntity/");
  return nextResolve(specifier, isOurs ? { ...context, parentURL: import.meta.url } : context);
}
