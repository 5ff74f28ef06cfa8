// The build bundles this module from the folder `compiler`.
export { compile } from "../../../compiler/src/types.js";
