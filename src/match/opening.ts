import { isDeepStrictEqual } from "node:util";
import { checkPlayable } from "../boards/reachability.js";
import { joinSentences, type LocalizableText, t } from "../text/localizable-text.js";
import { markChosenBoard, planBoardChange } from "./core/board-history.js";
import { requireRevisionConfirmation } from "./core/confirmation.js";
import { requireMatch } from "./core/guards.js";
import {
  type Actor,
  createUserHolder,
  type MatchBoard,
  type SeatHolder,
  type Style,
  toUser,
  type User,
} from "./core/schemas.js";
import { type ChannelState, getActiveUsers, isOver, isUnplayed } from "./core/state.js";
import { type Match, type MatchEvent, withMode } from "./mode.js";
import { createRaceEvent } from "./race/events.js";
import { checkRaceRules } from "./race/guards.js";
import type { RaceSettings } from "./race/state.js";
import { createTurnEvent } from "./turns/events.js";
import { checkSeatCount } from "./turns/seats.js";
import type { TurnOptions } from "./turns/state.js";

export interface TurnOpeningOptions extends Partial<Pick<TurnOptions, "style" | "pace" | "dice">> {
  players?: number;
  computers?: number;
  hosted?: boolean;
}

/** Throws if `actor` may not replace `match`; returns the question to confirm, if any. */
function checkReplacement(match: Match | undefined, actor: Actor): LocalizableText | undefined {
  return match && !isOver(match) ? withMode(match, (mode, own) => mode.checkReplacement(own, actor)) : undefined;
}

function requireReplacementConfirmed(channel: ChannelState<Match>, actor: Actor, confirmation?: number): void {
  const question = checkReplacement(channel.match, actor);
  if (!question && confirmation === undefined) return;
  requireRevisionConfirmation(requireMatch(channel), question ?? t`Replace the game in this channel?`, confirmation);
}

/** A host who opens a new match before the first roll keeps the other users. */
function getCarriedOverUsers({ match }: ChannelState, actor: Actor): User[] {
  return match && isUnplayed(match) && match.host?.id === actor.id
    ? getActiveUsers(match).filter(({ id }) => id !== actor.id)
    : [];
}

/** `confirmation` is the revision of the match that `actor` has agreed to replace. */
export function planTurnOpening(
  channel: ChannelState<Match>,
  actor: Actor,
  board: MatchBoard,
  request: TurnOpeningOptions,
  confirmation?: number,
): MatchEvent[] {
  const {
    players,
    computers = 0,
    style = "emoji",
    pace = "live",
    hosted: isHosted = false,
    dice = isHosted ? "bot" : undefined,
  } = request;
  const guests = getCarriedOverUsers(channel, actor);
  const users = [...(!isHosted && (players === undefined || guests.length > 0) ? [actor] : []), ...guests];
  const holders: SeatHolder[] = [
    ...users.map(createUserHolder),
    ...Array<SeatHolder>(Math.max(0, (players ?? 0) - users.length)).fill({ kind: "open" }),
    ...Array<SeatHolder>(computers).fill({ kind: "computer" }),
  ];
  // The first user to join a hosted match needs a seat too.
  checkSeatCount(holders.length + (isHosted && !players && guests.length === 0 ? 1 : 0), board.rules);
  checkPlayable(board.layout, board.rules);
  if (guests.length === 0 || channel.match?.board.isEdited || confirmation !== undefined)
    requireReplacementConfirmed(channel, actor, confirmation);

  const { locale, isPrivateChannel, isModerator } = actor;
  const options = {
    style,
    pace,
    dice,
    isHosted,
    isProtected: (isHosted && isModerator) || undefined,
    locale,
    isPrivateChannel,
  };
  const boardChange = planBoardChange(channel, markChosenBoard(board, actor));
  return [createTurnEvent(actor, { kind: "turnsOpened", boardChange, options, host: toUser(actor), holders })];
}

/** `hasRetainedLog` means that the channel holds the log of a race, which opening another deletes. */
export function planRaceOpening(
  channel: ChannelState<Match>,
  actor: Actor,
  board: MatchBoard,
  { style, settings, hasRetainedLog }: { style: Style; settings: RaceSettings; hasRetainedLog: boolean },
  confirmation?: number,
): MatchEvent[] {
  checkRaceRules(board.rules);
  checkPlayable(board.layout, board.rules);
  const { match } = channel;
  // Replacing a match that only its host has joined loses nothing, if the race uses its board.
  const isLossless =
    match?.stage === "setup" &&
    getActiveUsers(match).every(({ id }) => id === match.host?.id) &&
    isDeepStrictEqual([match.board.layout, match.board.rules], [board.layout, board.rules]);
  if (match && (hasRetainedLog || withMode(match, (mode) => mode.retainsLog))) {
    const warning = t`That deletes the log of this channel's last race. To keep it, use \`/snl race log\` first.`;
    requireRevisionConfirmation(
      match,
      joinSentences(checkReplacement(match, actor) ?? t`Open a new race?`, warning),
      confirmation,
    );
  } else if (!isLossless || confirmation !== undefined) requireReplacementConfirmed(channel, actor, confirmation);
  const options = { style, locale: actor.locale };
  return [
    createRaceEvent(actor, { kind: "raceOpened", boardChange: planBoardChange(channel, board), options, settings }),
  ];
}
