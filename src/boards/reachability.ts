import { findDeadEndSquare, toMoveGraph } from "../analysis/move-graph.js";
import type { Layout } from "../engine/layout.js";
import { Refusal } from "../engine/refusal.js";
import type { Rules } from "../engine/rules.js";
import { t } from "../text/localizable-text.js";

/** Throws a `Refusal` if a square reachable from the start or from `extraSquares` has no path to the last square. */
export function checkPlayable(layout: Layout, rules: Rules, ...extraSquares: number[]): void {
  const square = findDeadEndSquare(toMoveGraph(layout, rules, extraSquares));
  if (square === undefined) return;
  throw new Refusal(
    t`That would leave no way from square ${square} to ${layout.size} with a ${rules.sides}-sided die. Leave a gap in the snakes ahead of it, or add a ladder over them first.`,
  );
}
