import { isStop } from "../../engine/layout.js";
import { Refusal } from "../../engine/refusal.js";
import { type LocalizableText, t } from "../../text/localizable-text.js";
import { ConfirmationRequiredError } from "../core/confirmation.js";
import type { Actor, Die, Seat } from "../core/schemas.js";
import { rollDie } from "./actions.js";
import { createRaceEvent, type RaceEvent } from "./events.js";
import { requireActorSeat, requireRunning } from "./guards.js";
import { createUndoFields, getPendingTask, getSeatProgress } from "./queries.js";
import type { RaceMatch } from "./state.js";

export type Allowance = "reroll" | "skip";

export function countRemaining(match: RaceMatch, seat: Seat, allowance: Allowance): number {
  const { rerollLimit = 0, skipLimit = 0 } = match.state.settings;
  const { rerollCount = 0, skipCount = 0 } = getSeatProgress(match, seat);
  return Math.max(0, allowance === "reroll" ? rerollLimit - rerollCount : skipLimit - skipCount);
}

/** Returns why `seat` cannot use `allowance` on its task, or `undefined` if it can. */
export function validateAllowance(match: RaceMatch, seat: Seat, allowance: Allowance): LocalizableText | undefined {
  const { pendingTaskEventIndex, claim, lastRoll } = getSeatProgress(match, seat);
  const { layout } = match.board;
  if (pendingTaskEventIndex === undefined)
    return t`Player ${seat.id} has no task to do just now. Use \`/snl board\` to see what is next.`;
  if (claim) return t`Your claim is waiting for a moderator. You can roll once it is approved.`;
  if (seat.position === layout.size || isStop(layout, seat.position))
    return t`The task on a stop or on the last square has to be done.`;
  if (countRemaining(match, seat, allowance) === 0)
    return allowance === "reroll" ? t`Your seat has no rerolls left.` : t`Your seat has no skips left.`;
  const isOwnRoll = lastRoll?.from !== undefined && lastRoll.eventIndex === pendingTaskEventIndex;
  return allowance === "reroll" && !isOwnRoll ? t`Only a task that your own roll led to can be rerolled.` : undefined;
}

/** `confirmation` is the `pendingTaskEventIndex` of the task that `actor` has agreed to give up. */
export function planAllowanceUse(
  match: RaceMatch,
  actor: Actor,
  die: Die,
  allowance: Allowance,
  confirmation?: number,
): RaceEvent[] {
  requireRunning(match, actor.now);
  const seat = requireActorSeat(match, actor);
  const problem = validateAllowance(match, seat, allowance);
  if (problem) throw new Refusal(problem);
  const { pendingTaskEventIndex, lastRoll } = getSeatProgress(match, seat);
  if (confirmation !== pendingTaskEventIndex) {
    const remainingCount = countRemaining(match, seat, allowance) - 1;
    const question =
      allowance === "reroll"
        ? t`Give up the task on ${seat.position}, and roll again from ${lastRoll!.from!}? That leaves ${remainingCount} {reroll|rerolls}.`
        : t`Skip the task on ${seat.position}? That leaves ${remainingCount} {skip|skips}.`;
    throw new ConfirmationRequiredError(
      question,
      { matchId: match.id, confirmation: pendingTaskEventIndex },
      confirmation !== undefined,
    );
  }
  const fields = { ...createUndoFields(match, seat), task: getPendingTask(match, seat) };
  if (allowance === "skip") return [createRaceEvent(actor, { kind: "taskSkipped", ...fields })];
  return [
    createRaceEvent(actor, {
      kind: "raceRolled",
      ...fields,
      roll: rollDie(match, seat, lastRoll!.from!, die),
      isReroll: true,
    }),
  ];
}
