import { type Layout, toLayout } from "../engine/layout.js";
import { t } from "../text/localizable-text.js";

const createLayout = (jumps: Record<number, number>): Layout =>
  toLayout(Object.entries(jumps).map(([from, to]) => [Number(from), to]));

/** Milton Bradley's layout. */
// biome-ignore format: ladders, then snakes
export const CLASSIC = createLayout({
  1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100,
  16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78,
});

// biome-ignore format: ladders, then snakes
const QUICK = createLayout({
  2: 43, 4: 56, 6: 54, 9: 50, 21: 59, 33: 72, 51: 91, 58: 79, 66: 96, 80: 100, 83: 100,
  37: 15, 69: 53, 87: 73, 97: 77,
});

/** The values that the `board:` option accepts besides saved board names, with their descriptions. */
export const BUILT_IN_BOARDS = {
  classic: t`the board everyone knows`,
  quick: t`about 15 turns`,
  random: t`a new board every time`,
  empty: t`no snakes or ladders yet`,
  last: t`this channel's latest custom board`,
};

export const FIXED_BOARDS: ReadonlyMap<string, Layout> = new Map(
  Object.entries({ classic: CLASSIC, quick: QUICK, empty: createLayout({}) }),
);

export function isBuiltIn(name: string): boolean {
  return Object.hasOwn(BUILT_IN_BOARDS, name);
}
