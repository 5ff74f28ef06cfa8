/** The build compiles capi/src/plugin/module*.c to WebAssembly, and writes that here in base64. */
declare const base64: string;
export default base64;
