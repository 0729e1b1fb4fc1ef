import { getCachedBoard } from "../../engine/layout.js";
import { Refusal } from "../../engine/refusal.js";
import { computeMove } from "../../engine/rules.js";
import {
  formatRelativeTime,
  formatUserNote,
  joinLines,
  type LocalizableText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import { createEvent } from "../core/events.js";
import type { RollRequest } from "../core/game-mode.js";
import { type Actor, createUserHolder, type Die, getSeatUser, type Roll, type Seat, toUser } from "../core/schemas.js";
import { findActiveSeatByUserId, findSeatByUserId } from "../core/state.js";
import { createRaceEvent, type RaceEvent } from "./events.js";
import {
  requireActorSeat,
  requireBeforeDeadline,
  requireNotKicked,
  requireRaceNotOver,
  requireRunning,
} from "./guards.js";
import { createUndoFields, getCooldownEnd, getPendingTask, getSeatProgress, hasTeams } from "./queries.js";
import { reduceRace } from "./reducer.js";
import type { RaceMatch, SeatProgress } from "./state.js";

const MAX_RACE_SEATS = 500;
/** Within this time of a seat's roll, a press by a user who cannot have seen that roll is a duplicate. */
const ROLL_DEBOUNCE_MS = 3000;

const FINISHED_MESSAGE = t`You have finished. Use \`/snl board\` to see your place.`;

/** The seat of an erased user is reused only in a full race. */
export function allocateSeatId({ seats }: RaceMatch): number {
  const id =
    seats.length < MAX_RACE_SEATS ? seats.length + 1 : seats.find(({ holder }) => holder.kind === "erased")?.id;
  if (id) return id;
  throw new Refusal(
    t`All ${MAX_RACE_SEATS} seats in this race are taken. Ask a moderator for a second race, in another channel.`,
  );
}

export function planRaceJoin(match: RaceMatch, actor: Actor): RaceEvent[] {
  requireNotKicked(match, actor);
  requireBeforeDeadline(match, actor.now);
  const own = hasTeams(match) ? requireActorSeat(match, actor) : findSeatByUserId(match, actor.id);
  if (own && !own.isInactive)
    throw new Refusal(t`You are already in, as Player ${own.id}. Use \`/snl board\` to see your seat.`);
  return [
    createEvent(actor, { kind: "seated", seatId: own?.id ?? allocateSeatId(match), holder: createUserHolder(actor) }),
  ];
}

export function planRaceRoll(
  before: RaceMatch,
  actor: Actor,
  die: Die,
  { manualValue, observedCount }: RollRequest,
): RaceEvent[] {
  requireRunning(before, actor.now);
  if (manualValue !== undefined) throw new Refusal(t`I throw the dice in this game. Use \`/snl roll\` without \`n\`.`);
  const joinEvents = hasTeams(before) || findActiveSeatByUserId(before, actor.id) ? [] : planRaceJoin(before, actor);
  const match = joinEvents.reduce(reduceRace, before);
  const seat = requireActorSeat(match, actor);
  const problem = validateRoll(match, seat, actor, observedCount);
  if (problem && joinEvents.length > 0) return joinEvents;
  if (problem) throw new Refusal(problem);

  const roll = rollDie(match, seat, seat.position, die);
  return [...joinEvents, createRaceEvent(actor, { kind: "raceRolled", ...createUndoFields(match, seat), roll })];
}

export function rollDie({ board: { layout, rules } }: RaceMatch, seat: Seat, from: number, die: Die): Roll {
  const value = die(rules.sides);
  return {
    player: seat.id,
    value,
    from,
    ...computeMove(getCachedBoard(layout), rules, from, value),
    bumped: [],
    source: "bot",
  };
}

export function describeRejection({ rejection }: SeatProgress): LocalizableText[] {
  if (!rejection) return [];
  return [
    rejection.text
      ? t`The last claim was rejected: “${formatUserNote(rejection.text)}”`
      : t`The last claim was rejected.`,
  ];
}

/** Returns why `seat` cannot roll now, or `undefined` if it can. */
function validateRoll(
  match: RaceMatch,
  seat: Seat,
  actor: Actor,
  observedEventCount?: number,
): LocalizableText | undefined {
  const { finish, claim, lastRoll } = getSeatProgress(match, seat);
  if (finish) return FINISHED_MESSAGE;
  const task = getPendingTask(match, seat);
  if (task) {
    const advice = claim
      ? t`Your claim is waiting for a moderator. You can roll once it is approved.`
      : t`Do the task on ${seat.position} first, then use \`/snl race done\`.`;
    return joinLines([
      advice,
      markdown`> “${formatUserNote(task)}”`,
      ...(claim ? [] : describeRejection(getSeatProgress(match, seat))),
    ]);
  }
  const cooldownEnd = getCooldownEnd(match, seat, actor.now);
  if (cooldownEnd) return t`You have had this period's roll. The next is ${formatRelativeTime(cooldownEnd)}.`;
  if (!lastRoll || actor.now - lastRoll.timestamp >= ROLL_DEBOUNCE_MS) return undefined;
  const isUnseen =
    observedEventCount === undefined
      ? (lastRoll.actor?.id ?? actor.id) !== actor.id
      : observedEventCount <= lastRoll.eventIndex;
  return isUnseen ? t`Your seat has just rolled, to ${seat.position}. Roll again if you meant another.` : undefined;
}

export function planRaceLeave(match: RaceMatch, actor: Actor): RaceEvent[] {
  requireRaceNotOver(match);
  const seat = requireActorSeat(match, actor);
  if (getSeatProgress(match, seat).finish) throw new Refusal(FINISHED_MESSAGE);
  if (!getSeatUser(seat))
    throw new Refusal(t`You play for a team. To leave it, ask a moderator to take its role off you.`);
  return [createEvent(actor, { kind: "left", user: toUser(actor), seatId: seat.id })];
}
