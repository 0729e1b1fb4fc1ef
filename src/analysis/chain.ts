import { isStationaryMove } from "../engine/layout.js";
import type { Rules } from "../engine/rules.js";
import { solveBestPlay } from "./best-play.js";
import { type Chain, computeExpectedRolls, getTurnEndProbability } from "./elimination.js";
import { type ChainLayout, toMoveGraph } from "./move-graph.js";

/** Under `pick`, the chain is that of best play. For `extraSquares`, see `toMoveGraph`. */
export function toChain(layout: ChainLayout, rules: Rules, extraSquares?: readonly number[]): Chain {
  const graph = toMoveGraph(layout, rules, extraSquares);
  if (rules.pick) return solveBestPlay(graph).chain;
  const uniform = Array<number>(rules.sides).fill(1 / rules.sides);
  return { ...graph, probabilities: graph.transitions.map(() => uniform) };
}

/** Returns the mean length of a single-player game in `unit`, or `Infinity` if `chain` has a dead end. */
export function computeMeanGameLength(chain: Chain, unit: "turns" | "rolls" = "turns"): number {
  const rolls = computeExpectedRolls(chain);
  if (!rolls) return Number.POSITIVE_INFINITY;
  let length = 0;
  for (const square of chain.squares) {
    length += rolls[square]! * (unit === "turns" ? getTurnEndProbability(chain, square) : 1);
  }
  return length;
}

/** Returns the expected number of moves that end on each square in a single-player game, excluding stationary ones. */
export function computeExpectedVisits(chain: Chain): Float64Array {
  const rolls = computeExpectedRolls(chain);
  const visits = new Float64Array(chain.size + 1);
  for (const square of chain.squares) {
    for (const [index, move] of chain.transitions[square]!.entries()) {
      if (!isStationaryMove(square, move))
        visits[move.to]! += (rolls?.[square] ?? 0) * chain.probabilities[square]![index]!;
    }
  }
  return visits;
}

export function computeMeanTurns(layout: ChainLayout, rules: Rules): number {
  return computeMeanGameLength(toChain(layout, rules));
}
