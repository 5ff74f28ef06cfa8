// Jobs: exporting and importing a space, with no world of the caller's.
import {
  expectBoolean,
  expectDocument,
  expectFunction,
  expectOptions,
  expectUint32,
  memberName,
  wrongArgument,
} from "./checks.js";
import { type ConnectionState, type ConnectOptions, passConnectOptions } from "./connection.js";
import { createError, expectSuccess } from "./errors.js";
import * as c from "./generated/native.js";
import { callAs, checkSignal } from "./link.js";
import { type Pointer, readUint32, writeBool, writeUint32 } from "./memory.js";
import { startTimer } from "./platform.js";
import { allocate, OUT, passDocument, passText, type Span, sized, withScratch } from "./scratch.js";

export type JobStep = keyof typeof c.syn_job_step;

/** How far an export or an import is. */
export interface JobProgress {
  readonly step: JobStep;
  readonly state: ConnectionState;
  /** Also true in the dry run that comes before an import makes a space. */
  readonly isDryRun: boolean;
  /** Of what is being sent, roughly. */
  readonly sentBytes: number;
  readonly totalBytes: number;
  /** How much of the step is done, from 0 to 1. */
  readonly fraction: number;
  /** Renews the job's token. */
  setToken(token: string): void;
}

export interface JobOptions
  extends Pick<ConnectOptions, "name" | "token" | "user" | "role" | "groups" | "caFile"> {
  /** For how many milliseconds to wait for each answer of the server. Default 120,000. */
  timeout?: number | undefined;
  /** Called at each step, and several times a second. What it throws ends the job. */
  onProgress?: ((progress: JobProgress) => void) | undefined;
  /** Ends the job. An import that is being sent may still be saved, though never in part. */
  signal?: AbortSignal | undefined;
}

export interface ExportOptions extends JobOptions {
  /** Leaves out what this user may not read. Without it, a space with read rules takes an admin. */
  visible?: boolean | undefined;
}

export interface ImportOptions extends JobOptions, Pick<ConnectOptions, "mustExist"> {
  /** Makes the space exactly the scene, which takes the admin role. */
  replace?: boolean | undefined;
  /** Has the server judge the import and undo it. */
  dryRun?: boolean | undefined;
}

/** What an import did, or a dry run found that it would do. The first five count entities. */
export interface ImportSummary {
  readonly created: number;
  readonly changed: number;
  readonly destroyed: number;
  readonly unchanged: number;
  /** Session and local ones. */
  readonly skipped: number;
  /** Of types that do not replicate. */
  readonly skippedComponents: number;
  /** There was no such space before. */
  readonly isNewSpace: boolean;
}

const JOB_OPTIONS = [
  "name",
  "token",
  "user",
  "role",
  "groups",
  "caFile",
  "timeout",
  "onProgress",
  "signal",
] as const;
const EXPORT_OPTIONS = [...JOB_OPTIONS, "visible"] as const;
const POLL_MS = 100;

type Start = (...common: [...url: Span, connectOptions: Pointer, options: Pointer]) => number;

function passJobOptions(options: ExportOptions & ImportOptions): Pointer {
  const {
    timeout = c.SYN_JOB_TIMEOUT_MS,
    replace = false,
    dryRun = false,
    visible = false,
  } = options;
  const layout = c.syn_job_options;
  const at = allocate(layout.sizeof);
  const limit = timeout === Infinity ? 2 ** 32 - 1 : expectUint32(timeout, "timeout");
  writeUint32(at, layout.sizeof);
  writeUint32(at + layout.timeout_ms, Math.max(limit, 1));
  writeBool(at + layout.replace, expectBoolean(replace, "replace"));
  writeBool(at + layout.dry_run, expectBoolean(dryRun, "dryRun"));
  writeBool(at + layout.visible, expectBoolean(visible, "visible"));
  return at;
}

/** A job that has succeeded. */
interface Finished {
  readonly job: Pointer;
  /** Throws the job's failure. */
  check(status: number): number;
  /** Calls `onProgress`, and throws if the signal has been aborted. */
  report(): void;
}

/** Runs a job until it has succeeded, and gives what `read` makes of it. It may stream `scene`. */
async function run<Result>(
  url: string | URL,
  options: ExportOptions & ImportOptions,
  start: Start,
  read: (finished: Finished) => Result | Promise<Result>,
  scene?: Blob,
): Promise<Result> {
  const { onProgress = () => {}, signal } = options;
  const address = url instanceof URL ? url.href : url;
  expectFunction(onProgress, "onProgress");
  checkSignal(signal);
  let job = 0;
  let wake = () => {};
  const owner = { adopt() {}, pollNext: () => wake() };
  const call = (action: () => number) => callAs(owner, () => withScratch(action));
  const check = (status: number) => {
    if (status < 0) {
      c.syn_job_get_error(job, OUT);
      throw createError(status, c.read_syn_text(OUT) || "the job has ended");
    }
    return status;
  };
  const setToken = (token: string) => {
    check(call(() => c.syn_job_set_token(job, ...passText(token, "token"))));
  };
  const pass = () =>
    start(...passText(address, "url"), passConnectOptions(options), passJobOptions(options));
  expectSuccess(call(pass), "start the job");
  job = readUint32(OUT);
  const report = () => {
    c.syn_job_get_progress(job, sized(c.syn_job_progress));
    const now = c.read_syn_job_progress(OUT);
    onProgress({
      step: memberName(c.syn_job_step, now.step),
      state: memberName(c.syn_connection_state, now.state),
      isDryRun: now.is_dry_run,
      sentBytes: Number(now.sent_bytes),
      totalBytes: Number(now.total_bytes),
      fraction: now.fraction,
      setToken,
    });
    checkSignal(signal);
    return now;
  };
  try {
    while (check(call(() => c.syn_job_poll(job, 0))) === c.SYN_PENDING) {
      const now = report();
      if (scene && now.wanted_bytes > 0) {
        const start = Number(now.wanted_offset);
        const piece = await scene.slice(start, start + now.wanted_bytes).arrayBuffer();
        check(call(() => c.syn_job_supply(job, ...passDocument(new Uint8Array(piece)))));
      }
      await new Promise<void>((resolve) => {
        const cancel = startTimer(resolve, now.step === c.SYN_JOB_APPLYING ? 0 : POLL_MS);
        wake = () => {
          cancel();
          resolve();
        };
      });
      checkSignal(signal);
    }
    return await read({ job, check, report });
  } finally {
    c.syn_job_destroy(job);
    job = 0;
  }
}

function* piecesOf({ job, check, report }: Finished): Generator<string> {
  while (check(c.syn_job_next_text(job, OUT)) === c.SYN_OK) {
    yield c.read_syn_text(OUT);
    report();
  }
}

function readSummary({ job }: Finished): ImportSummary {
  c.syn_job_get_summary(job, sized(c.syn_import_summary));
  const summary = c.read_syn_import_summary(OUT);
  const { created, changed, destroyed, unchanged, skipped } = summary;
  const { skipped_components: skippedComponents, is_new_space: isNewSpace } = summary;
  return { created, changed, destroyed, unchanged, skipped, skippedComponents, isNewSpace };
}

// `engine` is asked for last, since reading the options may close it.

export function exportSpace(engine: () => Pointer, url: string | URL, options?: ExportOptions) {
  const start: Start = (...common) => c.syn_job_export(engine(), ...common, OUT);
  return run(url, expectOptions(options, EXPORT_OPTIONS), start, (finished) =>
    [...piecesOf(finished)].join(""),
  );
}

export async function exportSpaceTo(
  engine: () => Pointer,
  url: string | URL,
  destination: WritableStream<Uint8Array>,
  options?: ExportOptions,
): Promise<void> {
  const given = expectOptions(options, EXPORT_OPTIONS);
  if (typeof destination?.getWriter !== "function") {
    throw wrongArgument("destination", "a WritableStream", destination);
  }
  const start: Start = (...common) => c.syn_job_export(engine(), ...common, OUT);
  const writer = destination.getWriter();
  try {
    await run(url, given, start, async (finished) => {
      for (const piece of piecesOf(finished)) {
        await writer.write(new TextEncoder().encode(piece));
      }
    });
    await writer.close();
  } catch (error) {
    // The first failure is the one to report.
    await writer.abort(error).catch(() => {});
    throw error;
  } finally {
    writer.releaseLock();
  }
}

export function importSpace(
  engine: () => Pointer,
  url: string | URL,
  scene: unknown,
  options?: ImportOptions,
) {
  const given = expectOptions(options, [...JOB_OPTIONS, "replace", "dryRun", "mustExist"]);
  if (scene instanceof Blob) {
    const size = BigInt(scene.size);
    const stream: Start = (...common) => c.syn_job_import_stream(engine(), ...common, size, OUT);
    return run(url, given, stream, readSummary, scene);
  }
  const document = expectDocument(scene, "a scene");
  const start: Start = (...common) =>
    c.syn_job_import(engine(), ...common, ...passDocument(document), OUT);
  return run(url, given, start, readSummary);
}
