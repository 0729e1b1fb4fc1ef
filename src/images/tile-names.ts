import { memoizeByIdentity } from "../common/memoize.js";
import { getCachedBoard, getMarkedTaskSquares, isStop, type Layout } from "../engine/layout.js";

/** Increment it whenever `drawTile` changes, since the image of an uploaded emoji cannot be replaced. */
export const TILE_VERSION = 1;

const KIND_CODES = { plain: "n", snake: "s", ladder: "l", task: "t", stop: "x", gap: "g" } as const;
const NAME_PATTERN = new RegExp(`^snl(\\d+)([${Object.values(KIND_CODES).join("")}])(\\d+)$`);

/** `number` is a jump's destination, or else the square's own. So there are at most 1,000 tiles, whatever the boards. */
export interface Tile {
  kind: keyof typeof KIND_CODES;
  number: number;
}

/** The application's emoji, as tiles. */
export interface TileSet {
  /** Returns the markdown of each tile by name. The same object is returned until a tile is removed. */
  getEmoji(): ReadonlyMap<string, string>;
  /** Uploads any of `names` that are missing, in the background. */
  requestTiles(names: readonly string[]): void;
}

export function formatTileName({ kind, number }: Tile): string {
  return `snl${TILE_VERSION}${KIND_CODES[kind]}${number}`;
}

/** Returns `undefined` for an emoji that is not one of this bot's tiles. */
export function parseTileName(name: string): (Tile & { version: number }) | undefined {
  const [, version, code, number] = NAME_PATTERN.exec(name) ?? [];
  const kind = (Object.keys(KIND_CODES) as Tile["kind"][]).find((each) => KIND_CODES[each] === code);
  return kind && { kind, number: Number(number), version: Number(version) };
}

/** Returns the tile of `square`, which is a gap in the top row if it is past the last. */
export function getTile(layout: Layout, square: number): Tile {
  if (square > layout.size) return { kind: "gap", number: 0 };
  const { square: number, via } = getCachedBoard(layout).apply(square);
  return {
    kind: via ?? (isStop(layout, square) ? "stop" : getMarkedTaskSquares(layout).includes(square) ? "task" : "plain"),
    number,
  };
}

/** The last square needs no tile, as it has a Unicode flag. */
export const getTileNames = memoizeByIdentity((layout: Layout): string[] => {
  const squares = Array.from({ length: layout.size + 1 }, (_, index) => index + 1).filter(
    (square) => square !== layout.size,
  );
  return [...new Set(squares.map((square) => formatTileName(getTile(layout, square))))];
});
