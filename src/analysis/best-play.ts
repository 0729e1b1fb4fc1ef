import type { MoveResult } from "../engine/rules.js";
import { type Chain, computeRemainingTurns } from "./elimination.js";
import type { MoveGraph } from "./move-graph.js";

// Under `pick`, best play minimizes one token's expected turns. Which of two dice is better depends only on where each
// leads, so a policy is a ranking of the die's values on each square.

/** Expected turns that differ by less than this fraction are equal, since the difference is rounding error. */
const TOLERANCE = 1e-12;
/** Most boards converge in under ten. The limit ends the search on one that is too long for `TOLERANCE`. */
const MAX_ITERATIONS = 30;

export interface BestPlay {
  chain: Chain;
  /** By square. All `Infinity` if the board has a dead end. */
  remainingTurns: Float64Array;
}

/** Returns the expected turns that `move` costs more than `other`; 0 if they are equally good. */
export function computeTurnDifference(remainingTurns: Float64Array, move: MoveResult, other: MoveResult): number {
  const turns = remainingTurns[move.to]! + (move.again ? 0 : 1);
  const difference = turns - remainingTurns[other.to]! - (other.again ? 0 : 1);
  return Math.abs(difference) > TOLERANCE * turns ? difference : 0;
}

/** Negative if `move` ends on a further square than `other`, or on the same one with another roll. */
export function compareByDistance(move: MoveResult, other: MoveResult): number {
  return other.to - move.to || Number(other.again) - Number(move.again);
}

/** Negative if `move` is better than `other`. Of two equally good moves, the further one is better. */
export function compareByTurns(remainingTurns: Float64Array, move: MoveResult, other: MoveResult): number {
  return computeTurnDifference(remainingTurns, move, other) || compareByDistance(move, other);
}

/** Returns the chain of a player who picks whichever of two dice comes first by `compareMoves`. */
export function toPolicyChain(graph: MoveGraph, compareMoves: (a: MoveResult, b: MoveResult) => number): Chain {
  const { sides } = graph;
  const probabilities = graph.transitions.map((moves) => {
    const ranking = moves.map((_, index) => index).sort((a, b) => compareMoves(moves[a]!, moves[b]!));
    const row = Array<number>(sides).fill(0);
    // A value is picked if one die shows it, and the other shows it too or a worse one.
    for (let rank = 0; rank < sides; rank++) row[ranking[rank]!] = (2 * (sides - rank) - 1) / sides ** 2;
    return row;
  });
  return { ...graph, probabilities };
}

/** Policy iteration. It needs fewer iterations given `estimatedTurns`, the `remainingTurns` of a similar board. */
export function solveBestPlay(graph: MoveGraph, estimatedTurns?: Float64Array): BestPlay {
  let chain = toPolicyChain(graph, estimatedTurns ? (a, b) => compareByTurns(estimatedTurns, a, b) : compareByDistance);
  for (let iteration = 1; ; iteration++) {
    const remainingTurns = computeRemainingTurns(chain);
    if (!remainingTurns)
      return { chain, remainingTurns: new Float64Array(graph.size + 1).fill(Number.POSITIVE_INFINITY) };
    const { probabilities } = chain;
    chain = toPolicyChain(graph, (a, b) => compareByTurns(remainingTurns, a, b));
    const isStable = chain.probabilities.every((row, square) =>
      row.every((probability, index) => probability === probabilities[square]![index]),
    );
    if (isStable || iteration === MAX_ITERATIONS) return { chain, remainingTurns };
  }
}
