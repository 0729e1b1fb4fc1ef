import { computeWinProbabilities } from "../../analysis/odds.js";
import type { EventMetadata } from "../core/events.js";
import type { Roll } from "../core/schemas.js";
import type { TurnEvent } from "./events.js";
import { createTurnMatch, reduceTurnMatch } from "./reducer.js";
import { getTurnOrder, type TurnMatch } from "./state.js";

/** Returns each active seat's probability of winning, by seat id; `undefined` if the board or rules allow no forecast. */
export function getWinProbabilities(match: TurnMatch): Map<number, number> | undefined {
  const seats = getTurnOrder(match);
  if (match.stage === "won") return new Map(seats.map(({ id }, index) => [id, index === 0 ? 1 : 0]));
  const positions = seats.map(({ position }) => position);
  const probabilities = seats.length > 0 && computeWinProbabilities(match.board, positions);
  return probabilities ? new Map(seats.map(({ id }, index) => [id, probabilities[index]!])) : undefined;
}

/** A match before its first roll, or after `roll`. The maps are by seat id, and have only the active seats. */
export interface MatchSnapshot {
  roll?: Roll;
  squares: Map<number, number>;
  probabilities?: Map<number, number>;
}

function createSnapshot(match: TurnMatch, roll?: Roll): MatchSnapshot {
  const squares = new Map(getTurnOrder(match).map(({ id, position }) => [id, position]));
  return { roll, squares, probabilities: getWinProbabilities(match) };
}

/** Returns a snapshot for the start and for each roll; `undefined` if `log` does not begin with the match's opening. */
export async function replayEventLog(
  { board }: TurnMatch,
  log: AsyncIterable<readonly EventMetadata[]>,
): Promise<MatchSnapshot[] | undefined> {
  let match: TurnMatch | undefined;
  const snapshots: MatchSnapshot[] = [];
  for await (const entries of log) {
    for (const entry of entries) {
      // The log has no boards, and only the one that was played matters.
      const event = { ...entry, boardChange: { board, boardHistory: [] } } as EventMetadata as TurnEvent;
      const before = match;
      match = event.kind === "turnsOpened" ? createTurnMatch(event) : before && reduceTurnMatch(before, event);
      if (!match) return undefined;
      if (event.kind === "rollUndone") snapshots.length = match.statistics.rollCount && match.statistics.rollCount + 1;
      if (event.kind !== "turnRolled") continue;
      if (snapshots.length === 0) snapshots.push(createSnapshot(before!));
      snapshots.push(createSnapshot(match, event.roll));
    }
  }
  return snapshots.length > 0 ? snapshots : undefined;
}
