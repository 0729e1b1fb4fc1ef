import { type CanvasContext, strokePath } from "./canvas-paths.js";
import { getDistance, interpolatePoint, offsetPerpendicular, type Point } from "./geometry.js";

export function drawLadder(context: CanvasContext, centerline: readonly Point[], scale: number): void {
  const lastIndex = centerline.length - 1;
  const halfWidth = 3 + 8 * scale;
  /** `fraction` may be slightly outside [0, 1], because the rails extend past both ends. */
  const toPoint = (fraction: number, side: number): Point => {
    const index = Math.max(0, Math.min(lastIndex - 1, Math.floor(fraction * lastIndex)));
    const [start, end] = [centerline[index]!, centerline[index + 1]!];
    const center = interpolatePoint(start, end, fraction * lastIndex - index);
    return offsetPerpendicular(center, start, end, side * halfWidth);
  };
  const rungCount = Math.max(2, Math.round(getDistance(centerline[0]!, centerline[lastIndex]!) / 21));
  const fractions = Array.from({ length: rungCount + 1 }, (_, index) => index / rungCount);
  const rungs = fractions.map((fraction) => [toPoint(fraction, -1), toPoint(fraction, 1)]);
  const railFractions = [-2 / lastIndex, ...fractions, 1 + 2 / lastIndex];
  const rails = [-1, 1].map((side) => railFractions.map((fraction) => toPoint(fraction, side)));

  const drawBars = (bars: Point[][], color: string, width: number, shadowOffset = 0): void => {
    context.beginPath();
    for (const bar of bars) {
      context.moveTo(bar[0]!.x + shadowOffset, bar[0]!.y + 1.6 * shadowOffset);
      for (const { x, y } of bar) context.lineTo(x + shadowOffset, y + 1.6 * shadowOffset);
    }
    strokePath(context, color, width * (0.3 + 0.7 * scale));
  };
  drawBars([...rungs, ...rails], "#26243a24", 6.5, 2);
  drawBars(rungs, "#6b3d14", 6);
  drawBars(rungs, "#f3c675", 3.2);
  drawBars(rails, "#6b3d14", 7.5);
  drawBars(rails, "#dd9f45", 4.4);
}
