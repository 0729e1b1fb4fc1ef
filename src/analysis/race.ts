import type { Layout } from "../engine/layout.js";
import type { Rules } from "../engine/rules.js";
import { toChain } from "./chain.js";
import { Forecast } from "./forecast.js";
import { MAX_FORECAST_TURNS } from "./odds.js";

export interface RaceParticipant {
  square: number;
  /** The number of periods before the participant's next turn. */
  delay: number;
}

/** For each of `probabilities`, returns the number of periods until the first finish, at one turn per period. */
export function computeFirstFinishQuantiles(
  layout: Layout,
  rules: Rules,
  participants: readonly RaceParticipant[],
  probabilities: readonly number[],
): number[] {
  const squares = participants.map(({ square }) => square);
  const forecast = new Forecast(toChain(layout, rules, squares));
  const quantiles: number[] = [];
  let survival = 1;
  for (let period = 0; quantiles.length < probabilities.length && period < 10 * MAX_FORECAST_TURNS; period++) {
    for (const { square, delay } of participants)
      if (period >= delay) survival *= 1 - forecast.getHazard(square, period - delay);
    while (1 - survival >= (probabilities[quantiles.length] ?? 2)) quantiles.push(period + 1);
  }
  return quantiles;
}
