// Regenerates the images in docs/. Usage: npm run pictures
import { writeFile } from "node:fs/promises";
import { createCanvas } from "@napi-rs/canvas";
import { CLASSIC } from "../src/boards/built-in.js";
import { generateBoard } from "../src/boards/generate.js";
import { Grid } from "../src/engine/grid.js";
import { drawFrame } from "../src/images/frame.js";
import { drawToken } from "../src/images/sprites.js";
import { drawTile } from "../src/images/tile.js";
import { getTile } from "../src/images/tile-names.js";
import { createSeededRandom } from "../test/support/boards.js";

const occupants = new Map([
  [68, [1]],
  [26, [2, 3]],
  [0, [4]],
]);
const moves = [{ player: 2, from: 44, value: 3, landed: 47, to: 26, again: false, bumped: [] }];
await writeFile("docs/classic.jpg", await drawFrame({ layout: CLASSIC, occupants, moves }));
for (const turns of [25, 60]) {
  await writeFile(
    `docs/generated-${turns}.jpg`,
    await drawFrame({ layout: generateBoard(100, turns, createSeededRandom(turns)) }),
  );
}

// The emoji board. In Discord, the tokens and the flag are the client's own emoji.
const TILE_PX = 48;
const grid = new Grid(CLASSIC.size);
const canvas = createCanvas(grid.columns * TILE_PX, grid.rows * TILE_PX);
const context = canvas.getContext("2d");
const playerBySquare = new Map([
  [68, 1],
  [26, 2],
  [39, 3],
]);
for (let square = 1; square <= CLASSIC.size; square++) {
  const { row, column } = grid.getCell(square);
  const player = playerBySquare.get(square);
  context.setTransform(TILE_PX / 128, 0, 0, TILE_PX / 128, column * TILE_PX, (grid.rows - 1 - row) * TILE_PX);
  if (player) drawToken(context, player, { x: 64, y: 64 }, 128);
  else drawTile(context, getTile(CLASSIC, square));
}
await writeFile("docs/tiles.png", await canvas.encode("png"));
