// For @babel/core, of which the plug-ins use only these.
exports.template = require("@babel/template").default;
exports.traverse = require("@babel/traverse").default;
exports.types = require("@babel/types");
