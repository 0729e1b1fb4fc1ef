import { Refusal } from "../../engine/refusal.js";
import { formatConjunction, formatRelativeTime, type LocalizableText, t } from "../../text/localizable-text.js";
import { requireRevisionConfirmation } from "../core/confirmation.js";
import { createEvent } from "../core/events.js";
import { ActionableError, requireHostOrModerator, requireMatchById } from "../core/guards.js";
import { type Actor, type Die, getSeatUser, toUser } from "../core/schemas.js";
import {
  type BaseMatch,
  type ChannelState,
  findActiveSeatByUserId,
  getActiveUsers,
  isHostOrModerator,
  isOver,
} from "../core/state.js";
import { createTurnEvent, type TurnEvent } from "./events.js";
import { reduceTurnMatch } from "./reducer.js";
import { planAutomaticRolls } from "./rolls.js";
import { isTurnMatch, type TurnMatch, type TurnSeat } from "./state.js";
import { getIdleDeadline, isAutomatic } from "./timeouts.js";

export function requireTurnMatchNotOver(match: TurnMatch): void {
  if (!isOver(match)) return;
  if (getActiveUsers(match).length === 0) throw new Refusal(t`That game is over. Start another with \`/snl new\`.`);
  const reason = t`That game is over. Press Rematch, or start another with \`/snl new\`.`;
  throw new ActionableError(reason, t`Rematch`, "rematch", { matchId: match.id });
}

export function planTurnEnd(match: TurnMatch, actor: Actor, confirmation?: number): TurnEvent[] {
  if (!actor.isPrivateChannel) requireHostOrModerator(match, actor);
  const loss = describeProgressLoss(match);
  if (loss || !isHostOrModerator(match, actor) || confirmation !== undefined)
    requireRevisionConfirmation(match, loss ? t`End this game, with ${loss}?` : t`End this game?`, confirmation);
  return [createEvent(actor, { kind: "ended" })];
}

export function checkTurnReplacement(match: TurnMatch, actor: Actor): LocalizableText | undefined {
  const loss = describeProgressLoss(match);
  const isGuarded = (loss || match.options.isHosted) && !isHostOrModerator(match, actor);
  if (isGuarded && !actor.isPrivateChannel && actor.now < getIdleDeadline(match)) {
    throw new Refusal(
      t`A game is already going here. Join it with \`/snl join\`, or use \`/snl new\` in a thread. If it stays quiet, anyone can replace it ${formatRelativeTime(getIdleDeadline(match))}.`,
    );
  }
  if (loss) return t`Replace the game in this channel, with ${loss}?`;
  return isGuarded ? t`Replace the game in this channel?` : undefined;
}

/** Returns `undefined` if ending the match would lose nothing. */
function describeProgressLoss(match: TurnMatch): LocalizableText | undefined {
  const users = getActiveUsers(match);
  const { rollCount } = match.statistics;
  const parts = [
    ...(users.some(({ id }) => id !== match.host?.id) ? [t`${users.length} {player|players}`] : []),
    ...(rollCount > 0 ? [t`${rollCount} {roll|rolls} played`] : match.board.isEdited ? [t`its edited board`] : []),
  ];
  return parts.length > 0 ? formatConjunction(parts) : undefined;
}

/** Opens a match with the same board, rules and seats, in which the next seat goes first. */
export function planRematch(channel: ChannelState, actor: Actor, die: Die, matchId?: number): TurnEvent[] {
  const match = requireMatchById(channel, matchId);
  if (!isOver(match) || !isTurnMatch(match))
    throw new Refusal(t`This game is still going. Use \`/snl board\` to see it.`);
  if (!findActiveSeatByUserId(match, actor.id) && !isHostOrModerator(match, actor)) {
    throw new Refusal(t`Only this game's players can call a rematch. Start your own game with \`/snl new\`.`);
  }
  const isStaying = (seat: TurnSeat): boolean =>
    !seat.isInactive && ((getSeatUser(seat)?.id ?? actor.id) === actor.id || !isAutomatic(seat));
  const staying = match.seats.filter(isStaying);
  if (staying.every(({ holder }) => holder.kind === "computer"))
    throw new Refusal(t`Everyone has left. Start afresh with \`/snl new\`.`);

  const seats = match.seats.slice(0, staying.at(-1)!.id);
  const previousFirstId = match.statistics.firstSeatId ?? match.state.turnIndex + 1;
  const hostSeat = match.host && findActiveSeatByUserId(match, match.host.id);
  const board = { ...match.board, isEdited: false, isProtected: undefined, isProvisional: false };
  const opened = createTurnEvent(actor, {
    kind: "turnsOpened",
    boardChange: { board, boardHistory: channel.boardHistory },
    options: match.options,
    host: match.host && (!hostSeat || isStaying(hostSeat)) ? match.host : toUser(actor),
    holders: seats.map((seat) => (isStaying(seat) ? seat.holder : { kind: "erased" })),
    rematch: {
      firstSeatId: (staying.find(({ id }) => id > previousFirstId) ?? staying[0]!).id,
      vacantSeatIds: seats.flatMap((seat) => (isStaying(seat) ? [] : seat.id)),
    },
  });
  return [opened, ...planAutomaticRolls(reduceTurnMatch(match, opened), actor, die)];
}

/** Returns no event if the recap has already been posted for everyone. */
export function planRecapPost(match: BaseMatch, actor: Actor): TurnEvent[] {
  return isTurnMatch(match) && !match.state.isRecapPosted ? [createTurnEvent(actor, { kind: "recapPosted" })] : [];
}
