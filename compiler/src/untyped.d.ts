// Babel publishes no types for these.
declare module "@babel/plugin-*";
declare module "@babel/helper*";
declare module "@babel/preset-env";
