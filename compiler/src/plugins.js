// Babel's plug-ins for the syntax that is newer than ES5, in the order of its preset-env.
import { createClassFeaturePlugin, FEATURES } from "@babel/helper-create-class-features-plugin";
import arrowFunctions from "@babel/plugin-transform-arrow-functions";
import asyncGeneratorFunctions from "@babel/plugin-transform-async-generator-functions";
import asyncToGenerator from "@babel/plugin-transform-async-to-generator";
import blockScopedFunctions from "@babel/plugin-transform-block-scoped-functions";
import blockScoping from "@babel/plugin-transform-block-scoping";
import classProperties from "@babel/plugin-transform-class-properties";
import classStaticBlock from "@babel/plugin-transform-class-static-block";
import classes from "@babel/plugin-transform-classes";
import computedProperties from "@babel/plugin-transform-computed-properties";
import destructuring from "@babel/plugin-transform-destructuring";
import dotallRegex from "@babel/plugin-transform-dotall-regex";
import duplicateKeys from "@babel/plugin-transform-duplicate-keys";
import duplicateNamedCapturingGroupsRegex from "@babel/plugin-transform-duplicate-named-capturing-groups-regex";
import explicitResourceManagement from "@babel/plugin-transform-explicit-resource-management";
import exponentiationOperator from "@babel/plugin-transform-exponentiation-operator";
import forOf from "@babel/plugin-transform-for-of";
import functionName from "@babel/plugin-transform-function-name";
import logicalAssignmentOperators from "@babel/plugin-transform-logical-assignment-operators";
import namedCapturingGroupsRegex from "@babel/plugin-transform-named-capturing-groups-regex";
import newTarget from "@babel/plugin-transform-new-target";
import nullishCoalescingOperator from "@babel/plugin-transform-nullish-coalescing-operator";
import objectRestSpread from "@babel/plugin-transform-object-rest-spread";
import objectSuper from "@babel/plugin-transform-object-super";
import optionalCatchBinding from "@babel/plugin-transform-optional-catch-binding";
import optionalChaining from "@babel/plugin-transform-optional-chaining";
import parameters from "@babel/plugin-transform-parameters";
import privateMethods from "@babel/plugin-transform-private-methods";
import privatePropertyInObject from "@babel/plugin-transform-private-property-in-object";
import regenerator from "@babel/plugin-transform-regenerator";
import regexpModifiers from "@babel/plugin-transform-regexp-modifiers";
import shorthandProperties from "@babel/plugin-transform-shorthand-properties";
import spread from "@babel/plugin-transform-spread";
import templateLiterals from "@babel/plugin-transform-template-literals";
import unicodeEscapes from "@babel/plugin-transform-unicode-escapes";
import unicodePropertyRegex from "@babel/plugin-transform-unicode-property-regex";
import unicodeRegex from "@babel/plugin-transform-unicode-regex";
import unicodeSetsRegex from "@babel/plugin-transform-unicode-sets-regex";

/** @param {object} api */
const decorators = (api) =>
  createClassFeaturePlugin({ api, feature: FEATURES.decorators, decoratorVersion: "2023-11" });

const MODULES = [
  explicitResourceManagement,
  duplicateNamedCapturingGroupsRegex,
  regexpModifiers,
  unicodeSetsRegex,
  classStaticBlock,
  privatePropertyInObject,
  classProperties,
  privateMethods,
  logicalAssignmentOperators,
  nullishCoalescingOperator,
  optionalChaining,
  optionalCatchBinding,
  parameters,
  asyncGeneratorFunctions,
  objectRestSpread,
  dotallRegex,
  unicodePropertyRegex,
  namedCapturingGroupsRegex,
  asyncToGenerator,
  exponentiationOperator,
  templateLiterals,
  functionName,
  arrowFunctions,
  blockScopedFunctions,
  classes,
  objectSuper,
  shorthandProperties,
  duplicateKeys,
  computedProperties,
  forOf,
  unicodeEscapes,
  unicodeRegex,
  spread,
  destructuring,
  blockScoping,
  newTarget,
  regenerator,
];

export const PLUGINS = [decorators, ...MODULES.map((module) => module.default)];
