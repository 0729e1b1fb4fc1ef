import type { Layout } from "../../engine/layout.js";
import { formatTileName, getTile, type Tile } from "../../images/tile-names.js";
import { getAsciiToken, getEmojiToken, SHARED_SQUARE_EMOJI, TASK_EMOJI } from "./tokens.js";

export interface BoardTheme {
  maxColumns: number;
  sharedSquare: string;
  formatToken: (player: number) => string;
  /** A square past the last is a gap in the top row. */
  formatSquare: (square: number) => string;
  /** `cells` and `squares` run from left to right. */
  formatRow: (cells: readonly string[], squares: readonly number[]) => string;
}

const GOAL_EMOJI = "🏁";
const EMOJI_THEME = { maxColumns: 10, sharedSquare: SHARED_SQUARE_EMOJI, formatToken: getEmojiToken };

/** Plain squares are faint, so that tokens stand out. */
const UNICODE_SQUARES: Record<Tile["kind"], string> = {
  plain: "▫️",
  snake: "🐍",
  ladder: "🪜",
  task: TASK_EMOJI,
  stop: "🛑",
  gap: "⬛",
};

/** A row's label numbers the square beside it, and shows the row's direction. */
export function createUnicodeTheme(layout: Layout): BoardTheme {
  return {
    ...EMOJI_THEME,
    formatSquare: (square) => (square === layout.size ? GOAL_EMOJI : UNICODE_SQUARES[getTile(layout, square).kind]),
    formatRow(cells, squares) {
      const last = Math.min(layout.size, squares.at(-1)!);
      return `${cells.join("")} \`${squares[0]! < squares[1]! ? `${last}→` : `←${last}`}\``;
    },
  };
}

/** `emoji` must have all of the layout's tiles. */
export function createTileTheme(layout: Layout, emoji: ReadonlyMap<string, string>): BoardTheme {
  return {
    ...EMOJI_THEME,
    formatSquare: (square) =>
      square === layout.size ? GOAL_EMOJI : emoji.get(formatTileName(getTile(layout, square)))!,
    formatRow: (cells) => cells.join(""),
  };
}

const ASCII_SQUARES: Record<Tile["kind"], (number: number) => string> = {
  plain: String,
  snake: (to) => `v${to}`,
  ladder: (to) => `^${to}`,
  task: (square) => `${square}*`,
  stop: (square) => `${square}!`,
  gap: () => "",
};

export function formatAsciiSquare(layout: Layout, square: number): string {
  const { kind, number } = getTile(layout, square);
  if (square === layout.size) return "END";
  return number === layout.size ? "WIN" : ASCII_SQUARES[kind](number);
}

/** At most 32 characters wide, with a space between cells. */
export function createAsciiTheme(layout: Layout): BoardTheme {
  const [width, maxColumns] = layout.size > 100 ? [4, 6] : [3, 8];
  return {
    maxColumns,
    sharedSquare: "[+]",
    formatToken: getAsciiToken,
    formatSquare: (square) => formatAsciiSquare(layout, square),
    formatRow: (cells) =>
      cells
        .map((cell) => cell.padStart(width))
        .join(" ")
        .trimEnd(),
  };
}
