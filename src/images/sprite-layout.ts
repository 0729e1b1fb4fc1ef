import { START } from "../engine/board.js";
import type { Move } from "../engine/game.js";
import { CELL, type Geometry, getDistance, interpolatePoint, MARGIN, NUMBER_BOX, type Point } from "./geometry.js";
import { getOverflowSprite, getTokenSprite, getTrailDotSprite, type Sprite } from "./sprites.js";

export type Trail = Pick<Move, "player" | "from" | "value" | "landed" | "to">;

/** `sprite` is measured in pixels, and `center` in points. */
export interface PositionedSprite {
  sprite: Sprite;
  center: Point;
}

type Arrangement = { size: number; centers: [x: number, y: number][] };

const TRAIL_DOT_SPACING = 21;
const SNAKE_HEAD_RADIUS = 19;

/** Token arrangements for one square, by descending token `size`. `centers` are relative to the square's corner. */
// biome-ignore format: one row of tokens a line
const ARRANGEMENTS: Arrangement[] = [
  { size: 52, centers: [[50, 45]] },
  { size: 46, centers: [[21, 51], [59, 24]] },
  { size: 40, centers: [[59, 16], [19, 52], [59, 55]] },
  { size: 26, centers: [[64, 20], [13, 52], [39, 52], [65, 52]] },
  { size: 24, centers: [[42, 12], [66, 12], [14, 36], [39, 36], [64, 36], [14, 60], [39, 60], [64, 60]] },
];

export function layoutTokenSprites(geometry: Geometry, square: number, players: readonly number[]): PositionedSprite[] {
  const { size, centers } =
    square === START
      ? layoutStartArea(geometry, players.length)
      : (ARRANGEMENTS.find(({ centers }) => centers.length >= players.length) ?? ARRANGEMENTS.at(-1)!);
  const sizePx = Math.round(size * geometry.scale);
  const visible = players.length > centers.length ? players.slice(0, centers.length - 1) : players;
  const sprites = visible.map((player) => getTokenSprite(player, sizePx));
  if (visible.length < players.length) sprites.push(getOverflowSprite(players.length - visible.length, sizePx));
  const { x, y } = square === START ? geometry.startArea : geometry.getCorner(square);
  return sprites.map((sprite, index) => ({ sprite, center: { x: x + centers[index]![0], y: y + centers[index]![1] } }));
}

function layoutStartArea({ startArea: { width, height, labelWidth } }: Geometry, tokenCount: number): Arrangement {
  const availableWidth = width - labelWidth - 4;
  const size = [48, 39].find((candidate) => candidate * tokenCount <= availableWidth) ?? 27;
  const perRow = Math.floor(availableWidth / size);
  const length = Math.min(tokenCount, 2 * perRow);
  const top = (height - size * Math.ceil(length / perRow)) / 2;
  const centers = Array.from({ length }, (_, index): [number, number] => [
    labelWidth + size * ((index % perRow) + 0.5),
    top + size * (Math.floor(index / perRow) + 0.5),
  ]);
  return { size, centers };
}

/** Lays out a dotted line from `from`, through each square traversed to `landed`, then along the jump, if any. */
export function layoutTrailSprites(geometry: Geometry, { player, from, value, landed, to }: Trail): PositionedSprite[] {
  if (from === landed && landed === to) return [];
  const squares = [from];
  for (let square = from + 1; square <= Math.min(from + value, geometry.grid.size); square++) squares.push(square);
  for (let square = squares.at(-1)! - 1; square >= landed; square--) squares.push(square);

  const getAnchor = (square: number): Point => geometry.getAnchor(square);
  const squarePath = squares.map((square) =>
    square === START ? { x: getAnchor(1).x, y: geometry.startArea.y - 4 } : getAnchor(square),
  );
  const jumpPath = to === landed ? [] : geometry.getCenterline(landed, to);
  const isOverHead = (dot: Point): boolean => to < landed && getDistance(dot, getAnchor(landed)) < SNAKE_HEAD_RADIUS;
  const dots = interpolateDots([...squarePath, ...jumpPath]).filter((dot) => !isOverNumber(dot) && !isOverHead(dot));
  const getDotSprite = (size: number): Sprite => getTrailDotSprite(player, Math.round(size * geometry.scale));
  return [
    ...dots.map((center) => ({ sprite: getDotSprite(18), center })),
    ...(from === START ? [] : [{ sprite: getDotSprite(28), center: getAnchor(from) }]),
  ];
}

function interpolateDots(path: readonly Point[]): Point[] {
  const points: Point[] = [];
  let offset = 0;
  for (let index = 1; index < path.length; index++) {
    const [start, end] = [path[index - 1]!, path[index]!];
    const length = getDistance(start, end);
    for (; offset < length; offset += TRAIL_DOT_SPACING) points.push(interpolatePoint(start, end, offset / length));
    offset -= length;
  }
  return points;
}

function isOverNumber({ x, y }: Point): boolean {
  const padding = 7;
  return (
    (x - MARGIN + padding) % CELL.width < NUMBER_BOX.width + 2 * padding &&
    (y - MARGIN + padding) % CELL.height < NUMBER_BOX.height + 2 * padding
  );
}
