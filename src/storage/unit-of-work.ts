import { setTimeout as sleep } from "node:timers/promises";
import type { KeyvEntry } from "keyv";
import { Refusal } from "../engine/refusal.js";
import type { Actor, Die } from "../match/core/schemas.js";
import { type LocalizableText, t } from "../text/localizable-text.js";
import type { Store } from "./database/store.js";

const MAX_COOLDOWN_MS = 25;

export interface RequestScope {
  /** The interaction's id; empty for work that follows a reply. */
  id: string;
  channelId: string;
  /** For a thread, the channel that it is in. */
  parentId?: string;
  /** A DM counts as a guild of its own. */
  guildId: string;
  /** The guild's claims with an image that were still in progress when this request arrived. */
  earlierUploads?: readonly PendingUpload[];
}

/** A request whose image is being downloaded or posted. */
export interface PendingUpload {
  actor: Actor;
  /** Its channel and, for a thread, the parent channel. */
  channelIds: readonly (string | undefined)[];
  settled: Promise<void>;
}

/** One request's access to the store. Once the request has timed out, it starts no more writes. */
export class UnitOfWork {
  readonly store: Store;
  readonly scope: RequestScope;
  readonly now: number;
  readonly die: Die;
  /** The guild's language setting and the match's locale, as found in the records that were read. */
  readonly locales: { setting?: string; match?: string } = {};
  /** Set once the request waits for something that may outlast its deadline: what to reply in the meantime. */
  pendingMessage?: LocalizableText;
  /** For a request in a feed: the channel of the race that it acts on. */
  redirectedChannelId?: string;
  #isAborted = false;
  #hasWritten = false;

  constructor(store: Store, scope: RequestScope, now: number, die: Die) {
    this.store = store;
    this.scope = scope;
    this.now = now;
    this.die = die;
  }

  /** A write has begun, so a late result needs a follow-up. */
  get hasWritten(): boolean {
    return this.#hasWritten;
  }

  /** A write in progress completes, and later operations throw. */
  abort(): void {
    this.#isAborted = !this.pendingMessage;
  }

  /** Exempts the request from `abort`. If it is late, its reply is `pendingMessage` and its result is a follow-up. */
  waitPastDeadline<T>(operation: () => Promise<T>, pendingMessage: LocalizableText): Promise<T> {
    return this.#runUnlessAborted(() => {
      this.pendingMessage = pendingMessage;
      return operation();
    });
  }

  withChannelLock<T>(channelId: string, operation: () => Promise<T>): Promise<T> {
    return this.store.withLock("channel", channelId, () => this.#runUnlessAborted(operation));
  }

  withGuildLock<T>(operation: () => Promise<T>): Promise<T> {
    return this.store.withLock("guild", this.scope.guildId, () => this.#runUnlessAborted(operation));
  }

  /**
   * Serializes a guild's CPU-heavy or memory-heavy operations, with a cooldown after each, so that another guild waits
   * for at most one.
   */
  runExpensiveTask<T>(operation: () => T | Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const runAndCoolDown = async (): Promise<void> => {
        const start = performance.now();
        resolve(await (this.#hasWritten ? operation() : this.#runUnlessAborted(operation)));
        await sleep(Math.min(performance.now() - start, MAX_COOLDOWN_MS));
      };
      this.store.withLock("expensive", this.scope.guildId, runAndCoolDown).catch(reject);
    });
  }

  write(entries: KeyvEntry[]): Promise<void> {
    return this.runUninterruptible(() => this.store.write(entries));
  }

  /** For a change that must complete once it has begun. */
  runUninterruptible<T>(operation: () => Promise<T>): Promise<T> {
    return this.#runUnlessAborted(() => {
      this.#hasWritten = true;
      return operation();
    });
  }

  #runUnlessAborted<T>(operation: () => T): T {
    if (this.#isAborted) throw new Refusal(t`That took too long, so it was dropped. Try again.`);
    return operation();
  }
}
