// Compiles the scripts of offline worlds and local entities. The compiler is large, so it is loaded
// when the first of them needs it.
import * as c from "./generated/native.js";
import { reasonOf } from "./platform.js";

let compiler: typeof import("./script-compiler.js") | undefined;
let loading: Promise<void> | undefined;
let failure: string | undefined;

/**
 * Loads the script compiler. A tick does this by itself when a script needs it, and that script then
 * starts in a later tick. So call it only to have such scripts start in their first.
 */
export function loadCompiler(): Promise<void> {
  loading ??= import("./script-compiler.js").then(
    (module) => {
      compiler = module;
    },
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

/** Whether scripts may be waiting for the compiler to arrive. */
export function isLoadingCompiler(): boolean {
  return loading !== undefined && !compiler;
}

const outcome = (status: number, text: string, line = 0) => ({ status, text, line });

function awaitCompiler() {
  const reason = failure;
  failure = undefined;
  if (reason !== undefined) {
    return outcome(
      c.SYN_ERR_UNSUPPORTED,
      `it is not plain ES5, and loading the compiler failed: ${reason}`,
    );
  }
  if (!loading) {
    loadCompiler().catch((error: unknown) => {
      failure = reasonOf(error);
    });
  }
  return outcome(c.SYN_PENDING, "");
}

/** The wasm module calls this, so it never throws. */
export function compileSource(source: string, limitMs: number) {
  if (!compiler) {
    return awaitCompiler();
  }
  const deadline = performance.now() + limitMs;
  const isLate = () => performance.now() > deadline;
  const check = () => {
    if (isLate()) {
      throw new Error();
    }
  };
  try {
    const result = compiler.compile(source, { check });
    return "code" in result
      ? outcome(c.SYN_OK, result.code)
      : outcome(c.SYN_ERR_SCRIPT, `SyntaxError: ${result.fault}`, result.line);
  } catch (error) {
    return isLate()
      ? outcome(c.SYN_ERR_LIMIT, `compiling it took more than ${limitMs} ms`)
      : error instanceof RangeError
        ? outcome(c.SYN_ERR_LIMIT, "it nests too deeply to be compiled")
        : outcome(c.SYN_ERR_SCRIPT, `the compiler has failed: ${error}`);
  }
}
