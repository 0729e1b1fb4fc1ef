import { isStationaryMove, type Layout } from "../../engine/layout.js";
import type { Button } from "../../interactions/reply.js";
import type { Style } from "../../match/core/schemas.js";
import { getActiveUsers, isOver, isUnplayed } from "../../match/core/state.js";
import { type DieOutcome, getOutcomes, getVisibleDice } from "../../match/turns/pick.js";
import { getCurrentSeat, type TurnMatch } from "../../match/turns/state.js";
import { createRawMarkdown, type LocalizableText, markdown, t } from "../../text/localizable-text.js";
import { createMatchButton } from "../core/buttons.js";
import { getJumpEmoji } from "../core/tokens.js";

export function createTurnButtons(match: TurnMatch, style: Style): Button[] {
  const buttons = createStageButtons(match, style);
  if (style !== "picture") buttons.push(createMatchButton(match, t`Picture`, "picture"));
  if (match.options.isPrivateChannel && getActiveUsers(match).length > 0)
    buttons.push(createMatchButton(match, t`Leave`, "leave"));
  return buttons;
}

function createStageButtons(match: TurnMatch, style: Style): Button[] {
  const { rollCount } = match.statistics;
  const join = createMatchButton(match, t`Join`, "join", match.stage === "lobby");
  const config = isUnplayed(match) ? [createMatchButton(match, t`Setup`, "setup")] : [];
  if (match.stage === "lobby") return [join, createMatchButton(match, t`Start`, "start"), ...config];
  if (!isOver(match)) return [...createRollButtons(match, style), join, ...config];
  const rematch = getActiveUsers(match).length > 0 ? [createMatchButton(match, t`Rematch`, "rematch", true)] : [];
  return [...rematch, ...(rollCount > 0 ? [createMatchButton(match, t`Recap`, "recap")] : [])];
}

/** Returns Roll or, under `pick`, a button for each outcome of the dice. */
export function createRollButtons(match: TurnMatch, style: Style): Button[] {
  const observedCount = match.statistics.rollCount;
  const dice = getVisibleDice(match);
  if (!dice) return [createMatchButton(match, t`Roll`, "roll", true, { observedCount })];
  const { id: seatId, position: from } = getCurrentSeat(match)!;
  return getOutcomes(match.board, from, dice).map((outcome) => ({
    emoji: "🎲",
    ...createMatchButton(match, formatOutcome(match.board.layout, from, outcome, style === "ascii"), "roll", true, {
      observedCount,
      seatId,
      from,
      dieValue: outcome.values[0],
    }),
  }));
}

function formatOutcome(layout: Layout, from: number, outcome: DieOutcome, isAscii: boolean): LocalizableText {
  const { values, landed, to, again } = outcome;
  const mark = to === layout.size ? "🏁 " : to === landed ? "" : `${getJumpEmoji(landed, to)} `;
  const destination = isStationaryMove(from, outcome)
    ? t`stay on ${to}`
    : isAscii && to !== landed
      ? to < landed
        ? t`down to ${to}`
        : t`up to ${to}`
      : createRawMarkdown(`${isAscii ? "" : mark}${to}`);
  const label = markdown`${createRawMarkdown(`${values.join("/")} ${isAscii ? "->" : "→"}`)} ${destination}`;
  return again ? t`${label}, roll again` : label;
}
