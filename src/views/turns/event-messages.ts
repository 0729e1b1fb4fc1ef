import { getCachedForecast } from "../../analysis/odds.js";
import { MINUTE_MS } from "../../common/time.js";
import { SIZES, START } from "../../engine/board.js";
import type { CommandContext, SourceMessage } from "../../interactions/command.js";
import type { MessageTemplate } from "../../interactions/reply.js";
import { findEvent } from "../../match/core/events.js";
import { type Actor, getSeatUser } from "../../match/core/schemas.js";
import { findActiveSeatByUserId, getActiveUsers, getSeat, isOver, isUnplayed } from "../../match/core/state.js";
import type { TurnEvent } from "../../match/turns/events.js";
import { getCurrentSeat, getTurnOrder, isTurnMatch, type TurnMatch } from "../../match/turns/state.js";
import { getTurnDeadline, isAutomatic } from "../../match/turns/timeouts.js";
import type { MatchUpdate } from "../../storage/repositories/channel.js";
import {
  formatRelativeTime,
  formatSubtext,
  formatUserMention,
  joinLines,
  joinSentences,
  joinText,
  type LocalizableText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import { BOARD_HISTORY_FULL_NOTICE, createBoardCsvAttachment } from "../core/attachments.js";
import { formatBoardTitle, formatMeanTurns } from "../core/board-summary.js";
import type { UpdateOptions } from "../core/mode-view.js";
import { getSeatName } from "../core/tokens.js";
import { createRollButtons } from "./buttons.js";
import { renderTurnMatch } from "./match-view.js";

const MAX_EDITABLE_AGE_MS = MINUTE_MS;
/** Limited so that the message stays within the length limit with its board. */
const MAX_MENTIONS = 20;

/** A button edits its message while that is recent, so that a match neither floods the channel nor scrolls away. */
export function getReplyMode(source: SourceMessage | undefined): MessageTemplate["mode"] {
  return source && !source.isEphemeral && source.ageMs < MAX_EDITABLE_AGE_MS ? "update" : "public";
}

export function renderTurnUpdate(
  update: MatchUpdate<TurnMatch>,
  { actor, source }: CommandContext,
  { isRollRequest, invitedUserId }: UpdateOptions,
): MessageTemplate {
  const { before, events, match } = update;
  if (events.length === 0)
    return { ...renderTurnMatch(match, { hasRolled: true, mode: source ? "update" : "public" }), prefersUpdate: true };
  if (findEvent(events, "reminderSent")) return renderReminder(match, actor);
  const eventLines: LocalizableText[] = [];
  for (const event of events) eventLines.push(...formatEvent(event, update));
  if (before?.id === match.id && isOver(before) && isOver(match))
    return { text: joinLines(eventLines), mode: "public" };

  const rolled = findEvent(events, "turnRolled");
  const seated = findEvent(events, "seated");
  if (seated && isRollRequest && !rolled && getCurrentSeat(match)?.id !== seated.seatId)
    eventLines.push(joinSentences(eventLines.pop()!, t`Roll when your turn comes.`));
  if (isUnplayed(match) && (seated || findEvent(events, "turnsOpened")))
    eventLines.push(formatIntroduction(match, !seated));
  const evicted = findEvent(events, "turnsOpened")?.boardChange.evicted;
  if (evicted) eventLines.push(BOARD_HISTORY_FULL_NOTICE);
  if (invitedUserId)
    eventLines.push(t`${formatUserMention(invitedUserId)}, **${actor.name}** invites you. Press **Join**!`);
  const notifiedUserIds = getNotifiedUserIds(update, actor)
    .filter((id) => id !== actor.id)
    .slice(0, MAX_MENTIONS);
  if (notifiedUserIds.length > 0) eventLines.push(formatSubtext(joinText(notifiedUserIds.map(formatUserMention), " ")));

  const absentee = rolled?.roll.source === "absent" ? getSeatUser(getSeat(match, rolled.roll.player))?.id : undefined;
  const passesTurn = events.some((event) => isTurnPassed(event, update));
  const tookTurn = seated && !isRollRequest && match.stage === "playing" && getCurrentSeat(match)?.id === seated.seatId;
  // An edit notifies nobody, and in a slow game nobody is watching.
  const mustNotify = absentee || before?.id !== match.id || (match.options.pace === "slow" && (passesTurn || tookTurn));
  const mode = mustNotify ? "public" : getReplyMode(source);
  const mentionedUserIds = [
    passesTurn ? getNextUserId(match) : undefined,
    absentee,
    invitedUserId,
    ...notifiedUserIds,
  ].filter((id) => id !== undefined);
  const message = renderTurnMatch(match, {
    eventLines,
    hasRolled: rolled !== undefined,
    before: before?.id === match.id && isTurnMatch(before) ? before : undefined,
    highlightedSeat: seated && getSeat(match, seated.seatId),
    mode,
    mentionedUserIds: [...new Set(mentionedUserIds)].filter((id) => id !== actor.id),
  });
  return evicted ? { ...message, files: [createBoardCsvAttachment(evicted)] } : message;
}

/** Gives the expected length of the match for those who are seated and, if `isNew`, says how to join. */
function formatIntroduction(match: TurnMatch, isNew: boolean): LocalizableText {
  const { board } = match;
  const squares = getTurnOrder(match).map(() => START);
  const rollCount = Math.round((squares.length > 0 && getCachedForecast(board)?.computeOutcome(squares).rolls) || 0);
  const length = board.rules.bump
    ? t`Expect about ${rollCount} rolls with ${squares.length} {player|players}, not counting bumps.`
    : t`Expect about ${rollCount} rolls with ${squares.length} {player|players}.`;
  const invitation = isNew && match.stage === "setup" ? [t`Friends can press **Join** at any time.`] : [];
  const size = isNew && board.layout.size !== SIZES.default ? [markdown`${t`${board.layout.size} squares`}.`] : [];
  return formatSubtext(
    joinSentences(...(rollCount > 0 ? [...size, length] : [markdown`${formatMeanTurns(board)}.`]), ...invitation),
  );
}

/** Returns the users to mention although it is not their turn. */
function getNotifiedUserIds({ before, events, match }: MatchUpdate<TurnMatch>, actor: Actor): string[] {
  const opened = findEvent(events, "turnsOpened");
  const isNonParticipant =
    before && !isOver(before) && !findActiveSeatByUserId(before, actor.id) && before.host?.id !== actor.id;
  if (opened && !opened.rematch) return isNonParticipant ? getActiveUsers(before).map(({ id }) => id) : [];
  return opened || (isOver(match) && match.options.pace === "slow") ? getActiveUsers(match).map(({ id }) => id) : [];
}

function getNextUserId(match: TurnMatch): string | undefined {
  const seat = match.stage === "lobby" || isOver(match) ? undefined : getCurrentSeat(match);
  return seat && !isAutomatic(seat) ? getSeatUser(seat)?.id : undefined;
}

function renderReminder(match: TurnMatch, actor: Actor): MessageTemplate {
  const { id } = getSeatUser(getCurrentSeat(match)!)!;
  const text = joinLines([
    markdown`👋 ${t`${formatUserMention(id)}, **${actor.name}** is waiting for your roll.`}`,
    formatSubtext(t`Others can roll for you ${formatRelativeTime(getTurnDeadline(match)!)}`),
  ]);
  return {
    text,
    mode: "public",
    buttons: createRollButtons(match, match.options.style),
    mentionedUserIds: [id],
  };
}

function isTurnPassed(event: TurnEvent, { before, match }: MatchUpdate<TurnMatch>): boolean {
  if (event.kind === "left" || event.kind === "kicked")
    return (before as TurnMatch).state.turnIndex !== match.state.turnIndex;
  return ["turnRolled", "started", "rollUndone"].includes(event.kind);
}

function formatEvent(event: TurnEvent, { before, match }: MatchUpdate<TurnMatch>): LocalizableText[] {
  switch (event.kind) {
    case "turnsOpened":
      if (event.rematch) return [t`Rematch on ${formatBoardTitle(match.board)}!`];
      return [t`New game on ${formatBoardTitle(match.board)}!`];
    case "seated":
      return [t`**${getSeatName(getSeat(match, event.seatId))}** is in, as Player ${event.seatId}.`];
    case "left":
      return [t`**${event.user.name}** left the game.`];
    case "kicked":
      return [t`${formatUserMention(event.user.id)} was removed from the game.`];
    case "kickUndone":
      return [t`**${event.actor.name}** let ${formatUserMention(event.user.id)} back in.`];
    case "hostChanged":
      return event.host ? [t`**${event.host.name}** is the host now.`] : [];
    case "started":
      return [t`The game is on!`];
    case "rollUndone":
      return [t`**${event.actor.name}** took back the last typed roll.`];
    case "optionsUpdated": {
      const [actorName, { style, pace }] = [markdown`**${event.actor.name}**`, event];
      const previous = (before as TurnMatch).options;
      return [
        ...(style === previous.style ? [] : [t`${actorName} set \`style\` to ${style}.`]),
        ...(!pace || pace === previous.pace ? [] : [t`${actorName} set \`pace\` to ${pace}.`]),
      ];
    }
    case "ended":
      return event.hasNoPlayers ? [] : [t`**${event.actor.name}** ended the game.`];
    case "turnRolled":
    case "diceThrown":
    case "recapPosted":
    case "reminderSent":
    case "boardEdited":
    case "boardSaved":
    case "userErased":
      return [];
    default:
      return event satisfies never;
  }
}
