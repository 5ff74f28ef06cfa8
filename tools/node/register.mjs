// `./dev exec` loads this into every Node process, since ES modules have no search path.
import { register } from "node:module";

register("./resolve.mjs", import.meta.url);
