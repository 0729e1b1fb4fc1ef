import { SIZES, START } from "../engine/board.js";
import type { Chain } from "./elimination.js";

/** Hazards that are within tolerance for this many consecutive turns are treated as converged. */
const CONVERGENCE_TURNS = 12;

interface Precision {
  ArrayType: Float64ArrayConstructor | Float32ArrayConstructor;
  /** Returns the relative change allowed in a hazard, for a turn that is reached with probability `survival`. */
  getTolerance(survival: number): number;
}
const FULL_PRECISION: Precision = { ArrayType: Float64Array, getTolerance: () => 1e-9 };
/** For probabilities displayed as whole percentages: accurate to about 0.001%, in a sixth of the memory. */
export const DISPLAY_PRECISION: Precision = { ArrayType: Float32Array, getTolerance: (survival) => 1e-5 / survival };
const EPSILON = 1e-13;
/** These limits bound the time and memory used for a board whose hazards never converge. */
const MAX_TURNS = 4096;
const MAX_MULTIPLICATIONS = 8_000_000;

/** Scratch buffer shared by all forecasts, each of which copies out only the rows that it used. */
const hazardBuffer = new Float64Array((MAX_TURNS + 1) * SIZES.max);

/** The transitions of one full turn from each square, including extra rolls, as a sparse (CSR) matrix. */
interface TurnMatrix {
  rowEnds: Int32Array;
  targets: Uint8Array;
  probabilities: Float64Array;
  finishes: Float64Array;
  rolls: Float64Array;
}

/** The distribution of the number of turns that one token needs to finish, from each reachable square. */
export class Forecast {
  /** One row per square, indexed by turn. A row's last entry applies to all later turns. */
  readonly #hazards: Float64Array | Float32Array;
  /** The mean number of rolls in each turn, for a token that started on `START`. */
  readonly #rolls: number[] = [];
  /** The first turn (0-based) from which the hazards are constant. */
  readonly horizon: number;

  constructor(chain: Chain, precision = FULL_PRECISION) {
    const { size } = chain;
    const matrix = buildTurnMatrix(chain);
    const turnLimit = Math.min(MAX_TURNS, MAX_MULTIPLICATIONS / matrix.targets.length);
    // Three values per square for the current turn: probability of reaching it, of winning in it, and mean rolls.
    let state = new Float64Array(3 * size);
    let nextState = new Float64Array(3 * size);
    for (const square of chain.squares) state.set([1, matrix.finishes[square]!, matrix.rolls[square]!], 3 * square);

    let turn = 0;
    for (let stableTurns = 0; stableTurns < CONVERGENCE_TURNS && turn < turnLimit; turn++) {
      stableTurns = recordHazards(state, turn, precision) ? stableTurns + 1 : 0;
      this.#rolls.push(state[3 * START]! > EPSILON ? state[3 * START + 2]! / state[3 * START]! : 1);
      computeNextState(matrix, state, nextState);
      [state, nextState] = [nextState, state];
    }

    this.horizon = turn;
    this.#hazards = new precision.ArrayType((turn + 1) * size);
    for (let square = 0; square < size; square++) {
      const row = this.#hazards.subarray(square * (turn + 1));
      for (let index = 0; index < turn; index++) row[index] = hazardBuffer[index * size + square]!;
      // Averages the last turns, because on periodic boards a token can finish only every second or third turn.
      for (let index = turn - CONVERGENCE_TURNS; index < turn; index++) row[turn]! += row[index]! / CONVERGENCE_TURNS;
    }
  }

  get byteLength(): number {
    return this.#hazards.byteLength;
  }

  /** Returns the probability that a token on `square`, if unfinished after `turn` turns, finishes in the next. */
  getHazard(square: number, turn: number): number {
    return this.#hazards[square * (this.horizon + 1) + Math.min(turn, this.horizon)]!;
  }

  /** `squares` holds independent tokens in turn order. The returned `rolls` is valid only if all are on `START`. */
  computeOutcome(squares: readonly number[]): { probabilities: number[]; rolls: number } {
    const [hazards, horizon] = [this.#hazards, this.horizon];
    const probabilities = Array<number>(squares.length).fill(0);
    let rolls = 0;
    let undecided = 1;
    for (let turn = 0; turn <= horizon && undecided > 1e-12; turn++) {
      // All rounds from `horizon` on are identical, so one iteration computes their geometric sum.
      if (turn === horizon) undecided /= this.#computeSteadyStateHazard(squares);
      const rollsInTurn = this.#rolls[Math.min(turn, horizon - 1)]!;
      for (let index = 0; index < squares.length; index++) {
        const winProbability = undecided * hazards[squares[index]! * (horizon + 1) + turn]!;
        rolls += undecided * rollsInTurn;
        probabilities[index]! += winProbability;
        undecided -= winProbability;
      }
    }
    return { probabilities, rolls };
  }

  #computeSteadyStateHazard(squares: readonly number[]): number {
    return squares.reduce((hazard, square) => hazard + (1 - hazard) * this.getHazard(square, this.horizon), 0);
  }
}

/** Writes the row for `turn` to `hazardBuffer`. Returns whether it is within tolerance of the previous row. */
function recordHazards(state: Float64Array, turn: number, precision: Precision): boolean {
  const size = state.length / 3;
  let hasConverged = turn > 0;
  for (let square = 0, cell = turn * size; square < size; square++, cell++) {
    const survival = state[3 * square]!;
    const hazard = survival > EPSILON ? Math.min(1, state[3 * square + 1]! / survival) : 1;
    hasConverged &&= Math.abs(hazard - hazardBuffer[cell - size]!) < precision.getTolerance(survival) * hazard;
    hazardBuffer[cell] = hazard;
  }
  return hasConverged;
}

function computeNextState(
  { rowEnds, targets, probabilities }: TurnMatrix,
  state: Float64Array,
  output: Float64Array,
): void {
  for (let square = 0, entry = 0; square < rowEnds.length; square++) {
    let survival = 0;
    let winProbability = 0;
    let rolls = 0;
    for (const end = rowEnds[square]!; entry < end; entry++) {
      const probability = probabilities[entry]!;
      const target = 3 * targets[entry]!;
      survival += probability * state[target]!;
      winProbability += probability * state[target + 1]!;
      rolls += probability * state[target + 2]!;
    }
    output[3 * square] = survival;
    output[3 * square + 1] = winProbability;
    output[3 * square + 2] = rolls;
  }
}

function buildTurnMatrix({ size, transitions, probabilities }: Chain): TurnMatrix {
  const rowEnds = new Int32Array(size);
  const targets: number[] = [];
  const values: number[] = [];
  const finishes = new Float64Array(size);
  const rolls = new Float64Array(size);
  const row = new Float64Array(size + 1);

  for (let square = 0; square < size; square++) {
    row.fill(0);
    // Only the maximum value grants another roll, so a turn is a single path of decreasing probability.
    for (let from = square, probability = 1; transitions[from] && probability > 1e-17;) {
      const [moves, moveProbabilities] = [transitions[from]!, probabilities[from]!];
      rolls[square]! += probability;
      for (const [index, { to, again }] of moves.entries())
        if (!again) row[to]! += probability * moveProbabilities[index]!;
      const maxRollMove = moves.at(-1)!;
      probability *= maxRollMove.again ? moveProbabilities.at(-1)! : 0;
      from = maxRollMove.to;
    }
    finishes[square] = row[size]!;
    for (let to = 0; to < size; to++) {
      if (row[to] === 0) continue;
      targets.push(to);
      values.push(row[to]!);
    }
    rowEnds[square] = targets.length;
  }
  return { rowEnds, targets: Uint8Array.from(targets), probabilities: Float64Array.from(values), finishes, rolls };
}
