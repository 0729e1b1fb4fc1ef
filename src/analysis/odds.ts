import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { memoizeByIdentity } from "../common/memoize.js";
import { START } from "../engine/board.js";
import { getLayoutKey, getTaskSquares, type Jump, type Layout } from "../engine/layout.js";
import { DEFAULT_RULES, type Rules } from "../engine/rules.js";
import { solveBestPlay } from "./best-play.js";
import { computeExpectedVisits, computeMeanGameLength, computeMeanTurns, toChain } from "./chain.js";
import { DISPLAY_PRECISION, Forecast } from "./forecast.js";
import { computeMinTurns, toMoveGraph } from "./move-graph.js";

/** Above this mean game length in turns, only the mean and the minimum length are computed. */
export const MAX_FORECAST_TURNS = 1000;

/** Holds about 250 boards of the default size. */
const forecastCache = new LRUCache<string, { forecast?: Forecast }>({
  maxSize: 8 * 2 ** 20,
  sizeCalculation: ({ forecast }) => 1024 + (forecast?.byteLength ?? 0),
});

const RULE_NAMES = Object.keys(DEFAULT_RULES) as (keyof Rules)[];

/** The inputs that determine the probabilities. */
interface AnalysisInput {
  readonly layout: Layout;
  readonly rules: Rules;
}

const getCacheKey = memoizeByIdentity(
  ({ layout, rules }: AnalysisInput) => `${RULE_NAMES.map((name) => rules[name]).join()} ${getLayoutKey(layout)}`,
);

const meanTurnsCache = new LRUCache<string, number>({ max: 1000 });

/** Caches `computeMeanTurns` for a board in use, because every game on that board requests it again. */
export function getCachedMeanTurns(board: AnalysisInput): number {
  if (board.rules.pick) return getCachedRemainingTurns(board)[START]!;
  const key = getCacheKey(board);
  if (!meanTurnsCache.has(key)) meanTurnsCache.set(key, computeMeanTurns(board.layout, board.rules));
  return meanTurnsCache.get(key)!;
}

const remainingTurnsCache = new LRUCache<string, Float64Array>({ max: 1000 });

/** Returns the expected turns to finish from each square, under the best play of `pick`. */
export function getCachedRemainingTurns(board: AnalysisInput): Float64Array {
  const key = getCacheKey(board);
  if (!remainingTurnsCache.has(key))
    remainingTurnsCache.set(key, solveBestPlay(toMoveGraph(board.layout, board.rules)).remainingTurns);
  return remainingTurnsCache.get(key)!;
}

/** If false, the next `getCachedForecast` for `board` is a cache miss, many times slower than a roll. */
export function hasForecast(board: AnalysisInput): boolean {
  return forecastCache.has(getCacheKey(board));
}

export function getCachedForecast(board: AnalysisInput): Forecast | undefined {
  const key = getCacheKey(board);
  let cached = forecastCache.get(key);
  if (!cached) {
    const isTooLong = getCachedMeanTurns(board) > MAX_FORECAST_TURNS;
    cached = isTooLong ? {} : { forecast: new Forecast(toChain(board.layout, board.rules), DISPLAY_PRECISION) };
    forecastCache.set(key, cached);
  }
  return cached.forecast;
}

/** Returns win probabilities in turn order; `undefined` under `bump` or if the mean exceeds `MAX_FORECAST_TURNS`. */
export function computeWinProbabilities(board: AnalysisInput, squares: readonly number[]): number[] | undefined {
  return board.rules.bump ? undefined : getCachedForecast(board)?.computeOutcome(squares).probabilities;
}

export interface JumpEffect {
  jump: Jump;
  /** The turns that `jump` adds to the mean game length; `-Infinity` if the board cannot be finished without it. */
  turns: number;
}

/** Game lengths are for a single player, so `bump` does not affect them. */
export interface Analysis {
  meanTurns: number;
  shortestTurns: number;
  /** The expected number of task squares that one token ends a move on: in total, and by square in descending order. */
  meanTasks: number;
  tasks: { square: number; times: number }[];
  /** `undefined` if `meanTurns` exceeds `MAX_FORECAST_TURNS`. */
  detail?: {
    medianTurns: number;
    /** The probability of finishing in exactly `index + 1` turns, up to the 95th percentile or 4,000 turns. */
    lengths: number[];
    /** The mean total number of rolls in a game of `playerCount` players. */
    rolls: number;
    winChances: number[];
    /** Sorted by descending magnitude. */
    effects: JumpEffect[];
  };
}

function* computeJumpEffects(layout: Layout, rules: Rules): Generator<JumpEffect> {
  const mean = getCachedMeanTurns({ layout, rules });
  if (mean > MAX_FORECAST_TURNS) return;
  for (const [index, jump] of layout.jumps.entries()) {
    const otherLayout = { ...layout, jumps: layout.jumps.toSpliced(index, 1) };
    const otherMean = rules.pick
      ? solveBestPlay(toMoveGraph(otherLayout, rules), getCachedRemainingTurns({ layout, rules })).remainingTurns[
          START
        ]!
      : computeMeanTurns(otherLayout, rules);
    yield { jump, turns: mean - otherMean };
  }
}

/** Small, because a roll takes several event loop iterations and waits for one batch in each. Under `pick` it is 1. */
const EFFECTS_PER_BATCH = 4;

const analysisCache = new LRUCache<string, Analysis>({ max: 50 });

/** Like `analyzeBoard`, but cached, and it yields to the event loop between batches of jump effects. */
export async function analyzeBoardIncrementally(layout: Layout, rules: Rules, playerCount: number): Promise<Analysis> {
  const key = `${playerCount} ${getTaskSquares(layout).join()} ${getCacheKey({ layout, rules })}`;
  const cached = analysisCache.get(key);
  if (cached) return cached;
  const effects: JumpEffect[] = [];
  for (const effect of computeJumpEffects(layout, rules)) {
    effects.push(effect);
    if (rules.pick || effects.length % EFFECTS_PER_BATCH === 0) await yieldToEventLoop();
  }
  const analysis = analyzeBoard(layout, rules, playerCount, effects);
  analysisCache.set(key, analysis);
  return analysis;
}

export function analyzeBoard(
  layout: Layout,
  rules: Rules,
  playerCount: number,
  jumpEffects: Iterable<JumpEffect> = computeJumpEffects(layout, rules),
): Analysis {
  const chain = toChain(layout, rules);
  const visits = computeExpectedVisits(chain);
  const tasks = getTaskSquares(layout)
    .map((square) => ({ square, times: visits[square]! }))
    .sort((a, b) => b.times - a.times);
  const meanTasks = tasks.reduce((sum, task) => sum + task.times, 0);
  const summary = { meanTurns: computeMeanGameLength(chain), shortestTurns: computeMinTurns(chain), meanTasks, tasks };
  if (summary.meanTurns > MAX_FORECAST_TURNS) return summary;

  const forecast = new Forecast(chain);
  const lengths: number[] = [];
  let medianTurns = 0;
  for (let survival = 1; survival > 0.05 && lengths.length < 4 * MAX_FORECAST_TURNS;) {
    if (survival > 0.5) medianTurns++;
    const finishProbability = survival * forecast.getHazard(START, lengths.length);
    lengths.push(finishProbability);
    survival -= finishProbability;
  }

  const outcome = forecast.computeOutcome(Array<number>(playerCount).fill(START));
  const effects = [...jumpEffects].sort((a, b) => Math.abs(b.turns) - Math.abs(a.turns) || 0);
  const rolls = playerCount === 1 ? computeMeanGameLength(chain, "rolls") : outcome.rolls;
  return { ...summary, detail: { medianTurns, lengths, rolls, winChances: outcome.probabilities, effects } };
}
