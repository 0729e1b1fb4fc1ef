import { Refusal } from "../../engine/refusal.js";
import { formatRelativeTime, formatUserMention, joinSentences, t } from "../../text/localizable-text.js";
import type { RollRequest } from "../core/game-mode.js";
import { type Actor, type Die, getSeatUser, type Seat, toUser } from "../core/schemas.js";
import { findActiveSeatByUserId, getActiveUsers, isHostOrModerator, isOver } from "../core/state.js";
import { createTurnEvent, type TurnEvent } from "./events.js";
import { chooseValue, getOutcomes, planDiceThrow } from "./pick.js";
import { RollSequenceBuilder } from "./roll-sequence.js";
import { isOpen, planTurnJoin } from "./seats.js";
import { getCurrentSeat, type TurnMatch, type TurnSeat } from "./state.js";
import { getIdleDeadline, getReminderTime, getTurnDeadline, getTurnTimeout, isAutomatic } from "./timeouts.js";

/**
 * Plans whatever Roll means for `actor` now: joining, moving, a reminder, or moving for an absent player. Returns no
 * event for an outdated button, as after a double click.
 */
export function planTurnRoll(before: TurnMatch, actor: Actor, die: Die, request: RollRequest): TurnEvent[] {
  const { manualValue } = request;
  const isOutdated = isOutdatedButton(before, request);
  if (isOver(before) || (isOutdated && before.state.latestRequest.userId === actor.id)) return [];
  if (before.stage === "lobby")
    throw new Refusal(t`The game has not started. Use \`/snl join\`, then wait for the host.`);

  const isJoining = needsSeat(before, actor);
  const builder = new RollSequenceBuilder(before, actor, die, isJoining ? planTurnJoin(before, actor) : []);
  const { match } = builder;
  const seat = getCurrentSeat(match);
  if (!seat) throw new Refusal(t`Nobody is seated. Wait for someone to join.`);
  const isOwnTurn = getSeatUser(seat)?.id === actor.id;
  if (isOutdated && !isOwnTurn && !isJoining) return [];
  const { pick } = match.board.rules;
  // Under `pick`, `n` names one of the bot's dice, unless people throw their own.
  const isTyped = manualValue !== undefined && !(pick && seat.pendingDice);
  if (isTyped) checkManualValue(match, manualValue);

  if (isOwnTurn || (isOpen(seat) && match.host?.id === actor.id && !isJoining)) {
    const dice = seat.pendingDice?.[0];
    if (isTyped) builder.addRoll("typed", { value: manualValue });
    else if (!pick) builder.addRoll("bot");
    else if (!dice && isOutdated) return builder.events;
    else if (!dice)
      return [...builder.events, planDiceThrow(match, seat, { timestamp: actor.now, actor: toUser(actor) }, die)];
    else {
      const value = isJoining || isOutdated ? undefined : getPickedValue(match, seat, request);
      if (value === undefined) return builder.events;
      builder.addRoll("bot", chooseValue(match, seat, dice, value));
    }
  } else if (isJoining && (manualValue !== undefined || !isAutomatic(seat) || (pick && isOutdated))) {
    return builder.events;
  } else if (!isAutomatic(seat) && !hasPassed(getTurnDeadline(match), actor)) {
    if (hasPassed(getReminderTime(match), actor)) return [createTurnEvent(actor, { kind: "reminderSent" })];
    throw createOutOfTurnError(match, seat);
  } else if (manualValue !== undefined) {
    throw new Refusal(
      t`It is Player ${seat.id}'s turn, and I throw the die for them. Use \`/snl roll\` without \`n\`.`,
    );
  } else if (!isAutomatic(seat)) {
    builder.addTurn("absent");
  }
  // `match` predates these rolls, which is enough: a seat that has just become automatic has had its turn.
  if (match.seats.some(isAutomatic)) builder.addAutomaticTurns();
  return builder.events;
}

export function planAutomaticRolls(match: TurnMatch, actor: Actor, die: Die): TurnEvent[] {
  const builder = new RollSequenceBuilder(match, actor, die, []);
  builder.addAutomaticTurns();
  return builder.events;
}

function isOutdatedButton(match: TurnMatch, { observedCount, seatId, from, dieValue }: RollRequest): boolean {
  if (observedCount !== undefined && observedCount !== match.statistics.rollCount) return true;
  // The turn can pass without a roll, and an undo repeats a roll count.
  const seat = getCurrentSeat(match);
  return (
    dieValue !== undefined &&
    !(seat && seat.id === seatId && seat.position === from && seat.pendingDice?.[0]?.includes(dieValue))
  );
}

/** Returns `undefined` if the request only shows the dice: a plain Roll button, or a bare command with two outcomes. */
function getPickedValue({ board }: TurnMatch, seat: TurnSeat, request: RollRequest): number | undefined {
  const value = request.dieValue ?? request.manualValue;
  if (value !== undefined || request.observedCount !== undefined) return value;
  const [outcome, otherOutcome] = getOutcomes(board, seat.position, seat.pendingDice![0]!);
  return otherOutcome ? undefined : outcome!.values[0];
}

function hasPassed(time: number | undefined, { now }: Actor): boolean {
  return time !== undefined && now >= time;
}

/** The host or a moderator can roll for a stalled seat without being seated. */
function needsSeat(match: TurnMatch, actor: Actor): boolean {
  const own = findActiveSeatByUserId(match, actor.id);
  if (own) return isAutomatic(own);
  if (match.options.isHosted && match.host?.id === actor.id) return false;
  const current = getCurrentSeat(match);
  if (!current || isOpen(current) || !isHostOrModerator(match, actor)) return true;
  // A user who plays alone delays nobody, so the next to press Roll has come to join.
  const isGroup = getActiveUsers(match).length > 1;
  return !(isAutomatic(current)
    ? isGroup || match.stage === "playing"
    : isGroup && hasPassed(getTurnTimeout(match), actor));
}

function createOutOfTurnError(match: TurnMatch, seat: Seat): Refusal {
  const [user, deadline, reminderTime] = [getSeatUser(seat), getTurnDeadline(match), getReminderTime(match)];
  const reason = user
    ? t`It is ${formatUserMention(user.id)}'s turn.`
    : t`It is Player ${seat.id}'s turn, an open seat: a friend can take it by rolling, or the host can roll for it.`;
  const advice = reminderTime
    ? t`If nothing happens, roll ${formatRelativeTime(reminderTime)} to send them a reminder.`
    : deadline
      ? t`If nothing happens, you can roll for them ${formatRelativeTime(deadline)}.`
      : t`If that first roll never comes, use \`/snl new\` in a thread now, or here ${formatRelativeTime(getIdleDeadline(match))}.`;
  return new Refusal(joinSentences(reason, advice));
}

function checkManualValue(match: TurnMatch, value: number): void {
  const { dice } = match.options;
  const isBotOnly = dice
    ? dice === "bot"
    : match.board.rules.pick || (match.statistics.firstRollSource === "bot" && getActiveUsers(match).length > 1);
  if (isBotOnly) throw new Refusal(t`I throw the dice in this game. Use \`/snl roll\` without \`n\`.`);
  const { sides } = match.board.rules;
  if (value < 1 || value > sides) {
    throw new Refusal(t`The die has no ${value}. Give \`n\` from 1 to ${sides}, or leave it out and I will roll.`);
  }
}
