// Every function of the C API is either part of the package or left out for a stated reason.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import * as native from "../../bindings/javascript/dist/generated/native.js";
import { ROOT } from "./support/fixtures.js";

/** Wrapped, but the package reaches the same end another way. */
const UNUSED = {
  syn_version: "the generated constant is there before the module loads",
  syn_status_name: "the generated enum has the names",
  syn_event_kind_name: "the generated enum has the names",
  syn_get_map: "syn_get_property",
  syn_map_next: "a map is decoded whole, then split",
  syn_get_bool: "syn_get_property",
  syn_get_int: "syn_get_property",
  syn_get_string: "syn_get_property",
  syn_get_vector: "syn_get_property",
  syn_get_double: "syn_get_property",
  syn_get_bytes: "syn_get_property",
  syn_get_list: "syn_get_property",
  syn_set_double: "syn_set_number",
  syn_set_bytes: "syn_set_property",
  syn_set_list: "syn_set_property",
  syn_set_float: "syn_set_number",
  syn_set_bool: "syn_set_property",
  syn_set_int: "syn_set_property",
  syn_set_string: "syn_set_property",
  syn_set_vector: "syn_set_property",
  syn_set_map: "syn_set_property",
  syn_scene_instantiate: "syn_scene_instantiate_with",
  syn_job_asset_uri: "the streamed form copies no source whole",
  syn_job_upload_asset: "the streamed form copies no source whole",
  syn_world_tick: "the tick runs in steps",
  syn_query_find: "a system keeps its queries' handles",
};

function namesIn(folder, ending, pattern) {
  const url = new URL(folder, ROOT);
  return readdirSync(url)
    .filter((file) => file.endsWith(ending))
    .flatMap((file) => [...readFileSync(new URL(file, url), "utf8").matchAll(pattern)])
    .map((match) => match[1]);
}

const declared = namesIn("capi/include/syntity/", ".h", /^SYN_API [^(]*?(\w+)\(/gm);
const excluded = ["generator/swig/", "generator/swig/javascript/"].flatMap((folder) =>
  namesIn(folder, ".i", /^%ignore (\w+);/gm),
);

test("each C function is a wasm export or is excluded", () => {
  assert.ok(declared.includes("syn_world_create"));
  const bound = new Map(Object.entries(native));
  const missing = declared.filter((name) => !/native code/.test(bound.get(name)));
  assert.deepEqual(missing.sort(), excluded.sort());
});

test("the package uses each one that is wrapped", () => {
  const used = namesIn("bindings/javascript/src/", ".ts", /\bc\.(syn_\w+)/g);
  const unused = declared.filter((name) => !used.includes(name) && !excluded.includes(name));
  assert.deepEqual(unused.sort(), Object.keys(UNUSED).sort());
});
