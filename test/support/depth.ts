/** The multiplier for the run counts of the long property tests. */
export const RUN_MULTIPLIER = Number(process.env.SNL_TEST_DEPTH ?? 1);

/** The increment for loops over board sizes. It is 1, which covers every size, when `RUN_MULTIPLIER` is at least 3. */
export const SIZE_STEP = Math.ceil(3 / RUN_MULTIPLIER);

/** Scales the size of a large test: a third of `fullCount`, or all of it when `RUN_MULTIPLIER` is at least 3. */
export function scaleCount(fullCount: number): number {
  return Math.ceil(fullCount / SIZE_STEP);
}
