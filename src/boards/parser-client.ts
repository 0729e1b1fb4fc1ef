import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { KeyedLimiter } from "../common/keyed-limiter.js";
import { Refusal } from "../engine/refusal.js";
import { type LocalizableText, t } from "../text/localizable-text.js";
import type { ImportResult } from "./build-board.js";
import type { ParseOptions } from "./parse.js";

export interface ParseRequest {
  source: string | Uint8Array;
  options?: ParseOptions;
}
export type ParseResponse = ImportResult | { refusal: LocalizableText };

const IDLE_TIMEOUT_MS = 30_000;
const MAX_FILE_KIB = 256;

export function checkFileSize(bytes: number): void {
  if (bytes <= MAX_FILE_KIB * 1024) return;
  throw new Refusal(t`That file is over ${MAX_FILE_KIB} KiB. Save just the board, as .xlsx, CSV, JSON or text.`);
}

/**
 * Parses boards in a child process, so that no file can block the event loop or exhaust the bot's memory. A worker
 * thread is insufficient: one large allocation past its heap limit terminates the whole process.
 */
export class BoardParserClient {
  readonly #limits: { timeoutMs: number; maxHeapMib: number };
  readonly #limiter = new KeyedLimiter({ maxTotal: 1 });
  #child?: ChildProcess;
  #idleTimer?: NodeJS.Timeout;

  constructor(limits = { timeoutMs: 1000, maxHeapMib: 40 }) {
    this.#limits = limits;
  }

  /** Requests are scheduled round-robin by `guildId`, so one guild delays another by at most one file. */
  async parse(source: ParseRequest["source"], guildId: string, options?: ParseOptions): Promise<ImportResult> {
    const response = await this.#limiter.run(guildId, () => this.#sendRequest({ source, options }));
    if ("refusal" in response) throw new Refusal(response.refusal);
    return response;
  }

  async #sendRequest(request: ParseRequest): Promise<ParseResponse> {
    clearTimeout(this.#idleTimer);
    const child = this.#child?.connected ? this.#child : await this.#startProcess();
    child.send(request);
    const timer = setTimeout(() => child.kill("SIGKILL"), this.#limits.timeoutMs);
    const response = await waitForMessage(child);
    clearTimeout(timer);
    this.#idleTimer = setTimeout(() => child.connected && child.disconnect(), IDLE_TIMEOUT_MS).unref();
    child.unref();
    child.channel?.unref();
    return (
      (response as ParseResponse) ?? { refusal: t`That file is too much for me to read. Save just the board, as CSV.` }
    );
  }

  async #startProcess(): Promise<ChildProcess> {
    const child = fork(createRequire(import.meta.url).resolve("#parser-process"), {
      execArgv: [`--max-old-space-size=${this.#limits.maxHeapMib}`, "--max-semi-space-size=1"],
      env: {},
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    // Failures are detected through the process's exit.
    child.on("error", () => {});
    if (!(await waitForMessage(child))) throw new Error("The board parser process failed to start");
    this.#child = child;
    return child;
  }
}

/** Resolves to the next message from `child`, or to `undefined` if it exits first. */
async function waitForMessage(child: ChildProcess): Promise<unknown> {
  const abortController = new AbortController();
  const { signal } = abortController;
  child.ref();
  try {
    const exited = once(child, "exit", { signal }).then(() => []);
    const [message] = await Promise.race([once(child, "message", { signal }), exited]);
    return message;
  } catch {
    return undefined;
  } finally {
    abortController.abort();
  }
}
