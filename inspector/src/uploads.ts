// The files that are on their way to the server. They go on when their field is no longer on show.
import type { JobProgress, Log, World } from "syntity";
import { messageOf } from "./words.js";

export interface Upload {
  readonly file: File;
  fraction: number;
  isHashing: boolean;
  cancel(): void;
}

export class Uploads {
  readonly #world: World;
  readonly #log: Log;
  readonly #running = new Map<string, Upload>();

  constructor(world: World, log: Log) {
    this.#world = world;
    this.#log = log;
  }

  get areRunning(): boolean {
    return this.#running.size > 0;
  }

  /** `key` names the field. */
  get(key: string): Upload | undefined {
    return this.#running.get(key);
  }

  /** Gives the asset's URI, or null if the user cancels. */
  async send(key: string, file: File): Promise<string | null> {
    const stopper = new AbortController();
    const upload = { file, fraction: 0, isHashing: true, cancel: () => stopper.abort() };
    const onProgress = ({ fraction, step }: JobProgress) => {
      Object.assign(upload, { fraction, isHashing: step === "hashing" });
    };
    this.#running.set(key, upload);
    try {
      return await this.#world.uploadAsset(file, { onProgress, signal: stopper.signal });
    } catch (error) {
      if (stopper.signal.aborted) {
        return null;
      }
      this.#log("error", `${file.name} was not uploaded: ${messageOf(error)}`);
      throw error;
    } finally {
      this.#running.delete(key);
    }
  }
}
