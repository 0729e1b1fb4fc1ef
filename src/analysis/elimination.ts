import { START } from "../engine/board.js";
import type { MoveGraph } from "./move-graph.js";

/** One token's Markov chain. */
export interface Chain extends MoveGraph {
  /** Indexed like `transitions`. */
  probabilities: (readonly number[])[];
}

/** Reused across calls: allocating it takes as long as the elimination. */
let matrixBuffer = new Float64Array();

interface Elimination {
  /** Row-major, and valid until the next elimination. Multipliers are above the diagonal, and exits below it. */
  matrix: Float64Array;
  /** By square: the probability of reaching a lower square or the last one before returning. */
  exitProbabilities: Float64Array;
}

/**
 * Returns `undefined` on a dead end. Squares are eliminated in descending order without subtraction (Grassmann, Taksar
 * and Heyman), because valid boards can average 1e23 turns or more, where Gaussian elimination loses all precision.
 */
function eliminateSquares({ size, squares, transitions, probabilities }: Chain): Elimination | undefined {
  if (matrixBuffer.length < size * size) matrixBuffer = new Float64Array(size * size);
  const matrix = matrixBuffer.fill(0, 0, size * size);
  const finishProbabilities = new Float64Array(size);
  for (const square of squares) {
    const [moves, moveProbabilities] = [transitions[square]!, probabilities[square]!];
    for (let index = 0; index < moves.length; index++) {
      const { to } = moves[index]!;
      if (to === size) finishProbabilities[square]! += moveProbabilities[index]!;
      else matrix[square * size + to]! += moveProbabilities[index]!;
    }
  }

  const exits = new Uint8Array(size);
  const exitProbabilities = new Float64Array(size);
  for (let pivotIndex = squares.length - 1; pivotIndex >= 0; pivotIndex--) {
    const pivot = squares[pivotIndex]!;
    let [exitProbability, exitCount] = [finishProbabilities[pivot]!, 0];
    for (let to = 0; to < pivot; to++) {
      const probability = matrix[pivot * size + to]!;
      if (probability === 0) continue;
      exits[exitCount++] = to;
      exitProbability += probability;
    }
    if (exitProbability === 0) return undefined;
    exitProbabilities[pivot] = exitProbability;

    for (let index = 0; index < pivotIndex; index++) {
      const from = squares[index]!;
      const factor = (matrix[from * size + pivot]! /= exitProbability);
      if (factor === 0) continue;
      for (let exitIndex = 0; exitIndex < exitCount; exitIndex++) {
        matrix[from * size + exits[exitIndex]!]! += factor * matrix[pivot * size + exits[exitIndex]!]!;
      }
      finishProbabilities[from]! += factor * finishProbabilities[pivot]!;
    }
  }
  return { matrix, exitProbabilities };
}

/** Returns the probability that a roll from `square` ends the turn. Only the die's maximum value can fail to. */
export function getTurnEndProbability({ transitions, probabilities }: Chain, square: number): number {
  return transitions[square]!.at(-1)!.again ? 1 - probabilities[square]!.at(-1)! : 1;
}

/** Returns the expected number of rolls made from each square in a single-player game; `undefined` on a dead end. */
export function computeExpectedRolls(chain: Chain): Float64Array | undefined {
  const { size, squares } = chain;
  const { matrix, exitProbabilities } = eliminateSquares(chain) ?? {};
  if (!matrix || !exitProbabilities) return undefined;
  const rolls = new Float64Array(size).fill(1 / exitProbabilities[START]!, START, START + 1);
  for (const [squareIndex, square] of squares.entries()) {
    for (let index = 0; index < squareIndex; index++) {
      rolls[square]! += rolls[squares[index]!]! * matrix[squares[index]! * size + square]!;
    }
  }
  return rolls;
}

/** Returns the expected number of turns to finish from each reachable square; `undefined` on a dead end. */
export function computeRemainingTurns(chain: Chain): Float64Array | undefined {
  const { size, squares } = chain;
  const { matrix, exitProbabilities } = eliminateSquares(chain) ?? {};
  if (!matrix || !exitProbabilities) return undefined;
  const turns = new Float64Array(size + 1);
  for (const square of squares.toReversed()) {
    let sum = getTurnEndProbability(chain, square);
    for (let to = square + 1; to < size; to++) sum += matrix[square * size + to]! * turns[to]!;
    turns[square] = sum;
  }
  for (const square of squares) {
    let sum = turns[square]!;
    for (let to = 0; to < square; to++) sum += matrix[square * size + to]! * turns[to]!;
    turns[square] = sum / exitProbabilities[square]!;
  }
  return turns;
}
