import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { KeyvEntry } from "keyv";
import type { EventLogEntry, MatchEvent } from "../../match/mode.js";
import { createWrite, getRecordKey } from "../database/record.js";
import { type Store, UnreadableRecordError } from "../database/store.js";
import { type ChannelRecord, type EventLog, LOG_PAGE } from "../record-types.js";

/** The tail is read and written with every request, so a page is short. */
const PAGE_LENGTH = 8;
const PAGES_PER_BATCH = 25;

function getPageId(channelId: string, matchId: number, pageIndex: number): string {
  return `${channelId}:${matchId}:${pageIndex}`;
}

export function getPageIds(channelId: string, { matchId, pageCount }: EventLog): string[] {
  return Array.from({ length: pageCount }, (_, index) => getPageId(channelId, matchId, index));
}

export function getPageKeys(channelId: string, log: EventLog): string[] {
  return getPageIds(channelId, log).map((id) => getRecordKey(LOG_PAGE, id));
}

function toLogEntry(event: MatchEvent): EventLogEntry {
  if (!("boardChange" in event)) return event;
  const { boardChange: _, ...entry } = event;
  return entry;
}

/** Returns the log with `events` appended, and the pages that they fill, which must be written atomically with it. */
export function appendToLog(
  channelId: string,
  previous: EventLog | undefined,
  matchId: number,
  events: readonly MatchEvent[],
): { log: EventLog; pages: KeyvEntry[] } {
  const { pageCount, tail: previousTail } = previous?.matchId === matchId ? previous : { pageCount: 0, tail: [] };
  const tail = [...previousTail, ...events.map(toLogEntry)];
  const pages: KeyvEntry[] = [];
  while (tail.length >= PAGE_LENGTH) {
    const id = getPageId(channelId, matchId, pageCount + pages.length);
    pages.push(createWrite(LOG_PAGE, id, { entries: tail.splice(0, PAGE_LENGTH) }));
  }
  return { log: { matchId, pageCount: pageCount + pages.length, tail }, pages };
}

async function readPage(store: Store, id: string): Promise<readonly EventLogEntry[]> {
  const { value, isNew } = await store.load(LOG_PAGE, id);
  if (isNew) throw new UnreadableRecordError(LOG_PAGE.unreadableMessage, getRecordKey(LOG_PAGE, id));
  return value.entries;
}

export async function readEntry(
  store: Store,
  { id, log }: ChannelRecord & { id: string },
  eventIndex: number,
): Promise<EventLogEntry | undefined> {
  if (!log) return undefined;
  const pageIndex = Math.floor(eventIndex / PAGE_LENGTH);
  if (pageIndex >= log.pageCount) return log.tail[eventIndex - log.pageCount * PAGE_LENGTH];
  return (await readPage(store, getPageId(id, log.matchId, pageIndex)))[eventIndex % PAGE_LENGTH];
}

export function getEventLogs({ log, retainedLog }: ChannelRecord): EventLog[] {
  return [log, retainedLog].filter((each) => each !== undefined);
}

/** Yields the whole log in batches, and yields to the event loop between them. */
export async function* readLog(
  store: Store,
  channelId: string,
  log: EventLog,
): AsyncGenerator<readonly EventLogEntry[]> {
  const ids = getPageIds(channelId, log);
  for (let start = 0; start < ids.length; start += PAGES_PER_BATCH) {
    yield (await Promise.all(ids.slice(start, start + PAGES_PER_BATCH).map((id) => readPage(store, id)))).flat();
    await yieldToEventLoop();
  }
  yield log.tail;
}
