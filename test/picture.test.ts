import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { CLASSIC } from "../src/boards/built-in.js";
import { generateBoard } from "../src/boards/generate.js";
import { toLayout } from "../src/engine/layout.js";
import { drawFrame } from "../src/images/frame.js";
import { CELL, Geometry, getDistance, NUMBER_BOX } from "../src/images/geometry.js";
import { renderImageWithTimeout } from "../src/images/render-queue.js";
import { layoutTokenSprites } from "../src/images/sprite-layout.js";
import { getTokenSprite } from "../src/images/sprites.js";
import { addNoteToAllSquares, createFullLayout, createSeededRandom } from "./support/boards.js";

const geometry = new Geometry(100);
const createSequence = (count) => Array.from({ length: count }, (_, index) => index + 1);
const distributedOccupants = new Map(createSequence(50).map((player) => [2 * player - 1, [player]]));
const renderPixels = async (scene) =>
  sharp(await drawFrame(scene, "png"))
    .raw()
    .toBuffer();

test.each([
  ["empty", toLayout([])],
  ["classic", CLASSIC],
  ["full", createFullLayout(createSeededRandom(1))],
])("the %s board with 50 tokens is 800 by 800, in at most 140 KiB", async (_, layout) => {
  const image = await drawFrame({ layout, occupants: distributedOccupants });
  expect(image.length).toBeLessThanOrEqual(140 * 1024);
  expect(await sharp(image).metadata()).toMatchObject({ format: "jpeg", width: 800, height: 800 });
});

test.each([20, 53, 200])(
  "a board of %i squares, full of jumps, tasks and tokens, takes at most 200 KiB",
  async (size) => {
    const layout = addNoteToAllSquares(createFullLayout(createSeededRandom(1), undefined, size), "x");
    const occupants = new Map(createSequence(size).map((square) => [square - 1, createSequence(square % 12)]));
    expect((await drawFrame({ layout, occupants })).length).toBeLessThanOrEqual(200 * 1024);
  },
);

test("jumps that overlap in one row are drawn apart", () => {
  const jumps = [
    [2, 9],
    [3, 7],
    [4, 8],
  ];
  const archedGeometry = new Geometry(100, jumps);
  const midpoints = jumps
    .map((jump) => archedGeometry.getCenterline(...jump))
    .map((centerline) => centerline[centerline.length >> 1].y);
  for (const [index, y] of midpoints.entries()) expect(Math.abs(y - midpoints.at(index - 1))).toBeGreaterThan(18);
});

test("no jump, token or trail covers any of the 100 numbers", async () => {
  const empty = await renderPixels({ layout: toLayout([]) });
  const dense = await renderPixels({
    layout: createFullLayout(createSeededRandom(2)),
    occupants: new Map(createSequence(100).map((square) => [square, createSequence(1 + (square % 9))])),
    moves: [{ player: 1, from: 78, value: 20, landed: 98, to: 2 }],
  });
  for (const square of createSequence(100)) {
    const corner = geometry.getCorner(square);
    const digitOffsets = [];
    for (let y = 0; y < NUMBER_BOX.height; y++) {
      for (let x = 0; x < CELL.width / 2 + 4; x++) {
        const offset = 3 * ((corner.y + y) * geometry.pixels.width + corner.x + x);
        if (empty[offset] < 50) digitOffsets.push(offset);
      }
    }
    expect(digitOffsets.length, `ink in ${square}`).toBeGreaterThan(25);
    expect(
      digitOffsets.filter((offset) => dense[offset] > 90),
      `covered in ${square}`,
    ).toEqual([]);
  }
});

test("tokens never overlap: up to eight on a square, an overflow count beyond that, and all 50 on square 0", () => {
  for (const count of createSequence(50)) {
    for (const square of [0, 45]) {
      const sprites = layoutTokenSprites(geometry, square, createSequence(count));
      expect(sprites).toHaveLength(square === 0 ? count : Math.min(count, 8));
      for (const [index, { center, sprite }] of sprites.entries()) {
        for (const other of sprites.slice(0, index))
          expect(getDistance(center, other.center)).toBeGreaterThanOrEqual(sprite.size - 1);
      }
    }
  }
});

test("the first eight tokens differ in outline", () => {
  const outlines = createSequence(8).map((player) =>
    getTokenSprite(player, 48)
      .pixels.filter((_, index) => index % 4 === 3)
      .join(),
  );
  expect(new Set(outlines).size).toBe(8);
});

test("no state leaks between frames, and the worker, which loads no system font, renders identical bytes", async () => {
  const scene = { layout: CLASSIC, occupants: new Map([[26, [2, 3]]]) };
  const first = await drawFrame(scene);
  await drawFrame({ layout: CLASSIC, occupants: distributedOccupants });
  expect((await drawFrame(scene)).equals(first)).toBe(true);
  expect(first.equals(await renderImageWithTimeout(20_000, scene))).toBe(true);
});

test("a frame is identical whether its background is newly drawn, decompressed or cached", async () => {
  const scenes = [1, 2, 3, 4, 5, 6].map((seed) => ({
    layout: generateBoard(20 + 30 * seed, undefined, createSeededRandom(seed)),
  }));
  const drawn = [];
  for (const scene of scenes) drawn.push(await drawFrame(scene));
  for (const index of [0, 0, 1, 2, 3, 4, 5, 0])
    expect((await drawFrame(scenes[index])).equals(drawn[index])).toBe(true);
});

test("a full render queue drops excess jobs immediately, and schedules another guild ahead of the backlog", async () => {
  const order = [];
  const requestRender = (guildId) =>
    renderImageWithTimeout(20_000, { layout: CLASSIC }, guildId).then((image) => order.push(image ? guildId : "none"));
  await Promise.all([...Array(200).fill("busy"), "other"].map(requestRender));
  const drawn = order.filter((outcome) => outcome !== "none");
  expect(order.slice(-drawn.length)).toEqual(drawn);
  expect(drawn.length).toBeLessThan(200);
  expect(drawn.indexOf("other")).toBeLessThanOrEqual(4);
});

test("a render that exceeds its timeout resolves to undefined", async () => {
  expect(await renderImageWithTimeout(0, { layout: createFullLayout(createSeededRandom(3)) })).toBeUndefined();
});

describe("each element is drawn at its own coordinates", () => {
  const empty = { layout: toLayout([]) };
  /** Returns the fraction of pixels within `radius` of a point that differ between `before` and `after`. */
  function getChangedFraction(before, after, { x, y }, radius = 12) {
    let count = 0;
    for (let row = Math.round(y) - radius; row < Math.round(y) + radius; row++) {
      for (let column = Math.round(x) - radius; column < Math.round(x) + radius; column++) {
        const offset = 3 * (row * geometry.pixels.width + column);
        if ([0, 1, 2].some((channel) => Math.abs(before[offset + channel] - after[offset + channel]) > 60)) count++;
      }
    }
    return count / (2 * radius) ** 2;
  }
  const getAnchor = (square) => geometry.getAnchor(square);
  const snakeScene = { layout: toLayout([[65, 25]]) };
  const move = { player: 1, from: 62, value: 3, landed: 65, to: 25 };

  test.each([
    ["a ladder", empty, { layout: toLayout([[25, 65]]) }, [25, 36, 45, 56, 65].map(getAnchor), 0.3],
    ["a snake's body", empty, snakeScene, [10, 30, 50].map((step) => geometry.getCenterline(65, 25)[step]), 0.3],
    [
      "a task",
      empty,
      { layout: toLayout([], 100, { 45: "x" }) },
      [{ x: getAnchor(45).x + 19, y: getAnchor(45).y - 34 }],
      0.2,
    ],
    ["a token", empty, { ...empty, occupants: new Map([[45, [1]]]) }, [getAnchor(45)], 0.5],
    [
      "a token on 0",
      empty,
      { ...empty, occupants: new Map([[0, [1]]]) },
      [layoutTokenSprites(geometry, 0, [1])[0].center],
      0.5,
    ],
    ["the squares counted", snakeScene, { ...snakeScene, moves: [move] }, [62, 63, 64].map(getAnchor), 0.05],
    [
      "the trail down a snake",
      snakeScene,
      { ...snakeScene, moves: [move] },
      [geometry.getCenterline(65, 25)[34]],
      0.05,
    ],
  ])("%s", async (_, baseline, scene, points, minFraction) => {
    const [before, after] = [await renderPixels(baseline), await renderPixels(scene)];
    for (const point of points) expect(getChangedFraction(before, after, point)).toBeGreaterThan(minFraction);
    for (const square of [1, 10, 50, 91]) expect(getChangedFraction(before, after, getAnchor(square))).toBe(0);
  });

  test("a snake's eyes are drawn on its head square, and not on its tail square", async () => {
    const pixels = await renderPixels(snakeScene);
    const whiteMask = Buffer.from(pixels.map((_, index) => (pixels[index - (index % 3) + 2] === 255 ? 255 : 0)));
    const getWhiteFraction = (square) =>
      getChangedFraction(Buffer.alloc(pixels.length), whiteMask, getAnchor(square), 14);
    expect(getWhiteFraction(65)).toBeGreaterThan(0.04);
    expect(getWhiteFraction(25)).toBe(0);
  });
});
