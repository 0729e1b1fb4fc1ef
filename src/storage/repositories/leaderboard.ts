import { setTimeout as sleep, setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { KeyvEntry } from "keyv";
import type { Score } from "../../match/core/game-mode.js";
import { YIELD_DELAY_MS } from "../database/database.js";
import { createWrite, getRecordKey } from "../database/record.js";
import type { LoadedRecord, Store } from "../database/store.js";
import { LEADERBOARD, LEADERBOARD_PARTITION, LEADERBOARD_RANKS } from "../record-types.js";
import type { UnitOfWork } from "../unit-of-work.js";

// Scores are partitioned by user id, so that no request reads or writes them all. A partition is live only while the
// head record has a leader from it, so an interrupted migration or reset leaves nothing that is read.
const PARTITION_COUNT = 100;
const MAX_LEADERS = 10;
const PARTITIONS_PER_WRITE = 10;

export interface LeaderboardRow {
  score: Score;
  rank: number;
}

/** Most wins first, and then fewest games. */
export function compareScores(a: Score, b: Score): number {
  return b[2] - a[2] || a[3] - b[3];
}

export function addScores(scores: readonly Score[], results: readonly Score[]): Score[] {
  const scoresByUserId = new Map(scores.map((score) => [score[0], score]));
  for (const [id, name, winCount, gameCount] of results) {
    const [, , previousWinCount = 0, previousGameCount = 0] = scoresByUserId.get(id) ?? [];
    scoresByUserId.set(id, [id, name, previousWinCount + winCount, previousGameCount + gameCount]);
  }
  return [...scoresByUserId.values()];
}

export function getPartitionId(guildId: string, userId: string): string {
  let hash = 0;
  for (let index = 0; index < userId.length; index++) hash = (31 * hash + userId.charCodeAt(index)) % 65_521;
  return `${guildId}:${hash % PARTITION_COUNT}`;
}

export function getPartitionIds(guildId: string): string[] {
  return Array.from({ length: PARTITION_COUNT }, (_, index) => `${guildId}:${index}`);
}

function groupByPartition(guildId: string, scores: readonly Score[]): Map<string, Score[]> {
  return Map.groupBy(scores, ([userId]) => getPartitionId(guildId, userId));
}

/** `scores` must be in order of rank. */
function createHistogram(scores: readonly Score[]): number[] {
  const counts: number[] = [];
  for (const [, , winCount, gameCount] of scores) {
    if (counts.at(-3) === winCount && counts.at(-2) === gameCount) counts[counts.length - 1]!++;
    else counts.push(winCount, gameCount, 1);
  }
  return counts;
}

function countBetterScores([, , winCount, gameCount]: Score, counts: readonly number[]): number {
  let total = 0;
  for (let index = 0; (winCount - counts[index]! || counts[index + 1]! - gameCount) < 0; index += 3)
    total += counts[index + 2]!;
  return total;
}

/** Sorts `scores` in place. */
function createPartitionWrites(id: string, scores: Score[]): KeyvEntry[] {
  const counts = createHistogram(scores.sort(compareScores));
  return [createWrite(LEADERBOARD_PARTITION, id, { scores }), createWrite(LEADERBOARD_RANKS, id, { counts })];
}

/** Requires the guild's lock. Partitions any `unpartitionedScores` first, and stores the head last. */
async function loadHead(
  store: Store,
  guildId: string,
  resetIfCorrupt = false,
): Promise<LoadedRecord<typeof LEADERBOARD.defaultValue>> {
  const head = await store.load(LEADERBOARD, guildId, resetIfCorrupt);
  if (!head.value.unpartitionedScores) return head;
  await sleep(YIELD_DELAY_MS);
  const partitions = [...groupByPartition(guildId, head.value.unpartitionedScores)];
  for (let start = 0; start < partitions.length; start += PARTITIONS_PER_WRITE) {
    await store.write(
      partitions
        .slice(start, start + PARTITIONS_PER_WRITE)
        .flatMap(([id, scores]) => createPartitionWrites(id, scores)),
    );
    await sleep(YIELD_DELAY_MS);
  }
  const value = { leaders: partitions.flatMap(([, scores]) => scores.slice(0, MAX_LEADERS)).sort(compareScores) };
  await store.write(head.replace(value));
  return { ...head, value };
}

/** Resolves to the writes that add `results`, or that remove `erasedUserId`. Requires the guild's lock. */
export async function updateScores(
  store: Store,
  guildId: string,
  results: readonly Score[],
  erasedUserId?: string,
): Promise<KeyvEntry[]> {
  const head = await loadHead(store, guildId, !erasedUserId);
  const leaders = groupByPartition(guildId, head.value.leaders);
  const changes = groupByPartition(guildId, results);
  if (erasedUserId) changes.set(getPartitionId(guildId, erasedUserId), []);
  const writes: KeyvEntry[] = [];
  for (const [id, added] of changes) {
    const record = await store.load(LEADERBOARD_PARTITION, id, !erasedUserId);
    const previous = leaders.has(id) ? record.value.scores : [];
    const scores = addScores(previous, added).filter(([userId]) => userId !== erasedUserId);
    if (added.length === 0 && scores.length === previous.length) continue;
    // After its first write, `replace` returns the backup of a corrupt record.
    writes.push(...createPartitionWrites(id, scores), ...record.replace(record.value).slice(1));
    leaders.set(id, scores.slice(0, MAX_LEADERS));
    await yieldToEventLoop();
  }
  return writes.length > 0
    ? [...head.replace({ leaders: [...leaders.values()].flat().sort(compareScores) }), ...writes]
    : [];
}

/** Resolves to the leaders and to the row of `userId`. It takes the guild's lock, so that a migration runs only once. */
export function readLeaderboard(
  unitOfWork: UnitOfWork,
  userId: string,
): Promise<{ leaders: LeaderboardRow[]; own?: LeaderboardRow }> {
  const { store, scope } = unitOfWork;
  return unitOfWork.withGuildLock(async () => {
    const head = (await loadHead(store, scope.guildId)).value;
    await yieldToEventLoop();
    const histogram = createHistogram(head.leaders);
    const leaders = head.leaders
      .slice(0, MAX_LEADERS)
      .map((score) => ({ score, rank: 1 + countBetterScores(score, histogram) }));
    const [liveIds, ownId] = [
      [...groupByPartition(scope.guildId, head.leaders).keys()],
      getPartitionId(scope.guildId, userId),
    ];
    const score =
      liveIds.includes(ownId) && (await store.read(LEADERBOARD_PARTITION, ownId)).scores.find(([id]) => id === userId);
    if (!score) return { leaders };
    const partitions = await Promise.all(liveIds.map((id) => store.read(LEADERBOARD_RANKS, id)));
    return {
      leaders,
      own: { score, rank: partitions.reduce((rank, { counts }) => rank + countBetterScores(score, counts), 1) },
    };
  });
}

export function resetLeaderboard(unitOfWork: UnitOfWork): Promise<void> {
  const { store, scope } = unitOfWork;
  return unitOfWork.withGuildLock(async () => {
    await unitOfWork.write((await store.load(LEADERBOARD, scope.guildId, true)).replace(LEADERBOARD.defaultValue));
    const types = [LEADERBOARD_PARTITION, LEADERBOARD_RANKS];
    await store.delete(getPartitionIds(scope.guildId).flatMap((id) => types.map((type) => getRecordKey(type, id))));
  });
}
