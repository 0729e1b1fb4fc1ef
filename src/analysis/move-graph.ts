import { START } from "../engine/board.js";
import { type Layout, toBoard } from "../engine/layout.js";
import { computeMove, type MoveResult, type Rules } from "../engine/rules.js";

export type ChainLayout = Omit<Layout, "notes">;

/** Every move that one token can make. Under `pick` they are the same, since a double forces any value. */
export interface MoveGraph {
  size: number;
  sides: number;
  /** The transient states: the reachable squares before the last, in ascending order. */
  squares: number[];
  /** Indexed by square: one transition per side of the die. */
  transitions: MoveResult[][];
}

/** `extraSquares` are squares that a token was moved to manually, which may be unreachable by rolling. */
export function toMoveGraph(layout: ChainLayout, rules: Rules, extraSquares: readonly number[] = []): MoveGraph {
  const board = toBoard(layout);
  const { size } = board;
  const transitions: MoveResult[][] = [];
  const reachable = new Set([START, ...extraSquares]);
  for (const square of reachable) {
    const moves: MoveResult[] = [];
    for (let value = 1; value <= rules.sides; value++) {
      const move = computeMove(board, rules, square, value);
      moves.push(move);
      if (move.to !== size) reachable.add(move.to);
    }
    transitions[square] = moves;
  }
  return { size, sides: rules.sides, squares: [...reachable].sort((a, b) => a - b), transitions };
}

/** Returns the minimum number of turns to finish from each square: `Infinity` from a dead end. */
function computeMinTurnsBySquare({ size, squares, transitions }: MoveGraph): Float64Array {
  const minTurns = new Float64Array(size + 1).fill(Number.POSITIVE_INFINITY);
  minTurns[size] = 0;
  const descendingSquares = squares.toReversed();
  for (let hasImproved = true; hasImproved;) {
    hasImproved = false;
    for (const square of descendingSquares) {
      for (const { to, again } of transitions[square]!) {
        const candidate = minTurns[to]! + (again ? 0 : 1);
        if (candidate >= minTurns[square]!) continue;
        minTurns[square] = candidate;
        hasImproved = true;
      }
    }
  }
  return minTurns;
}

export function computeMinTurns(graph: MoveGraph): number {
  return computeMinTurnsBySquare(graph)[START]!;
}

/** Returns the highest reachable square from which a token cannot finish, or `undefined` if there is none. */
export function findDeadEndSquare(graph: MoveGraph): number | undefined {
  const minTurns = computeMinTurnsBySquare(graph);
  return graph.squares.findLast((square) => minTurns[square] === Number.POSITIVE_INFINITY);
}
