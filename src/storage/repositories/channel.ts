import { getCachedRemainingTurns } from "../../analysis/odds.js";
import { Refusal } from "../../engine/refusal.js";
import { requireMatch } from "../../match/core/guards.js";
import { getNextRevision } from "../../match/core/state.js";
import { type Match, type MatchEvent, planConsequences, reduceChannel, withMode } from "../../match/mode.js";
import type { RaceEvent } from "../../match/race/events.js";
import type { RaceMatch } from "../../match/race/state.js";
import type { TurnEvent } from "../../match/turns/events.js";
import { t } from "../../text/localizable-text.js";
import { BATCH_SIZE, type Store } from "../database/store.js";
import { CHANNEL, type ChannelRecord } from "../record-types.js";
import type { PendingUpload, UnitOfWork } from "../unit-of-work.js";
import { addChannelToIndex } from "./channel-index.js";
import { appendToLog, getEventLogs, getPageKeys } from "./event-log.js";
import { updateScores } from "./leaderboard.js";
import { resolveMatchChannelId, resolveNewMatchChannelId } from "./threads.js";

const RECENT_REQUEST_COUNT = 8;
const EARLIER_CLAIM_MESSAGE = t`An earlier claim for the last square is still uploading. I will go on with yours right after it.`;

/** The result of a request. If `events` is empty, nothing was stored. */
export interface MatchUpdate<M extends Match = Match> {
  /** The channel that holds the match, which may not be the request's. */
  channelId: string;
  before: Match | undefined;
  events: readonly (M extends RaceMatch ? RaceEvent : TurnEvent)[];
  match: M;
}

type Plan = (channel: ChannelRecord) => readonly MatchEvent[];

/** Resolves to the record of the match that is played in the request's channel, with the `id` that it is stored under. */
export async function readChannel(unitOfWork: UnitOfWork): Promise<ChannelRecord & { id: string }> {
  const record = await readChannelById(unitOfWork.store, await resolveMatchChannelId(unitOfWork));
  unitOfWork.locales.match = record.match?.options.locale;
  return record;
}

export async function readChannelById(store: Store, id: string): Promise<ChannelRecord & { id: string }> {
  return { ...(await store.read(CHANNEL, id)), id };
}

export async function readMatch(unitOfWork: UnitOfWork): Promise<Match> {
  return requireMatch(await readChannel(unitOfWork));
}

/** Runs `plan` under the channel's lock, reduces its events, and stores the match, its log and any scores atomically. */
export async function updateChannel(
  unitOfWork: UnitOfWork,
  plan: Plan,
  { opensMatch = false, resetIfCorrupt = false } = {},
): Promise<MatchUpdate> {
  const { scope } = unitOfWork;
  const resolveChannelId = opensMatch ? resolveNewMatchChannelId : resolveMatchChannelId;
  const channelId =
    scope.parentId || opensMatch || unitOfWork.redirectedChannelId
      ? await resolveChannelId(unitOfWork)
      : scope.channelId;
  let uploads = scope.earlierUploads?.filter(({ channelIds }) => channelIds.includes(channelId)) ?? [];
  for (;;) {
    const result = await unitOfWork.withChannelLock(channelId, () =>
      tryUpdateChannel(unitOfWork, channelId, plan, resetIfCorrupt, uploads),
    );
    if ("match" in result) {
      const { board } = result.match;
      // Every view of a new board needs its best play, which is too expensive to solve while rendering.
      if (board.rules.pick && board !== result.before?.board)
        await unitOfWork.runExpensiveTask(() => getCachedRemainingTurns(board));
      return result;
    }
    await unitOfWork.waitPastDeadline(() => result.settled, EARLIER_CLAIM_MESSAGE);
    uploads = uploads.filter((upload) => upload !== result);
  }
}

/** If the update must wait for one of `uploads`, stores nothing and resolves to that upload. */
async function tryUpdateChannel(
  unitOfWork: UnitOfWork,
  channelId: string,
  plan: Plan,
  resetIfCorrupt: boolean,
  uploads: readonly PendingUpload[],
): Promise<MatchUpdate | PendingUpload> {
  const { store, scope, now } = unitOfWork;
  const record = await store.load(CHANNEL, channelId, resetIfCorrupt);
  const { match: before, log: previousLog } = record.value;
  if (record.value.recentRequestIds.includes(scope.id))
    throw new Refusal(t`That is done already. Use \`/snl board\` to see the game.`);
  const events = plan(record.value);
  const channel = events.reduce(reduceChannel, record.value);
  unitOfWork.locales.match = channel.match?.options.locale;
  if (events.length === 0) return { channelId, before, events, match: requireMatch(channel) };

  const planned = { ...requireMatch(channel), revision: getNextRevision(channel.match, now), lastActivityAt: now };
  const consequences = planConsequences(before, planned, events[0]!, unitOfWork.die);
  const match =
    consequences.length === 0 ? planned : consequences.reduce(reduceChannel, { ...channel, match: planned }).match!;
  const blockingUpload = uploads.find(({ actor }) =>
    withMode(
      match,
      (mode, after) => before?.id === after.id && mode.shouldAwaitUpload?.(before as typeof after, after, actor),
    ),
  );
  if (blockingUpload) return blockingUpload;

  const { log, pages } = appendToLog(channelId, previousLog, match.id, [...events, ...consequences]);
  const retainedLog = shouldRetainLog(match)
    ? undefined
    : before && shouldRetainLog(before)
      ? previousLog
      : record.value.retainedLog;
  const recentRequestIds = scope.id
    ? [...record.value.recentRequestIds.slice(1 - RECENT_REQUEST_COUNT), scope.id]
    : record.value.recentRequestIds;
  const writes = [
    ...record.replace({ match, boardHistory: channel.boardHistory, log, retainedLog, recentRequestIds }),
    ...pages,
  ];

  const isNewWin = match.stage === "won" && before?.stage !== "won";
  const scores = (isNewWin && withMode(match, (mode, own) => mode.computeScores?.(own))) || [];
  if (scores.length === 0 && !record.isNew) await unitOfWork.write(writes);
  else {
    await unitOfWork.withGuildLock(async () => {
      const guildWrites = await (record.isNew
        ? addChannelToIndex(unitOfWork)
        : updateScores(store, scope.guildId, scores));
      await unitOfWork.write([...writes, ...guildWrites]);
    });
  }
  // A long log is deleted after the reply. `deleteExpiredRecords` finds any page that this leaves.
  const obsoleteKeys = getEventLogs(record.value).flatMap((previous) =>
    previous.matchId === log.matchId || previous.matchId === retainedLog?.matchId
      ? []
      : getPageKeys(channelId, previous),
  );
  if (obsoleteKeys.length > 0) {
    const deletion = store.withLock("cleanup", match.id + channelId, () => store.delete(obsoleteKeys)).catch(() => {});
    if (obsoleteKeys.length <= BATCH_SIZE) await deletion;
  }
  return { channelId, before, events, match };
}

function shouldRetainLog(match: Match): boolean {
  return withMode(match, (mode) => mode.retainsLog);
}
