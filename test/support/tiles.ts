import { formatTileName } from "../../src/images/tile-names.js";

/** The name of every tile that any board can need. */
export const ALL_TILE_NAMES: string[] = [
  formatTileName({ kind: "gap", number: 0 }),
  ...(["plain", "snake", "ladder", "task", "stop"] as const).flatMap((kind) =>
    Array.from({ length: 200 }, (_, index) => formatTileName({ kind, number: index + 1 })),
  ),
];

/** Has ids of the greatest length that Discord allows. */
export function createTileSet(names = ALL_TILE_NAMES) {
  const emoji = new Map(names.map((name) => [name, `<:${name}:${"1".repeat(20)}>`]));
  const requestedNames: string[] = [];
  return {
    requestedNames,
    getEmoji: () => emoji,
    requestTiles: (missing: readonly string[]) => void requestedNames.push(...missing),
  };
}
