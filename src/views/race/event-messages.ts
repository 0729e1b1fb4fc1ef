import { getTask } from "../../engine/layout.js";
import type { CommandContext } from "../../interactions/command.js";
import type { MessageTemplate, TextRenderer } from "../../interactions/reply.js";
import { type EventOf, findEvent } from "../../match/core/events.js";
import { getSeatUser } from "../../match/core/schemas.js";
import { getSeat, isOver } from "../../match/core/state.js";
import type { RaceEvent } from "../../match/race/events.js";
import { computeRaceStandings, getActorSeats, getSeatProgress } from "../../match/race/queries.js";
import type { RaceMatch } from "../../match/race/state.js";
import type { MatchUpdate } from "../../storage/repositories/channel.js";
import {
  formatChannelMention,
  formatSubtext,
  formatUserMention,
  joinLines,
  joinSentences,
  type LocalizableText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import { formatBoardTitle, formatMeanTurns, formatNote } from "../core/board-summary.js";
import { createTextRenderer, type MessageFormatter } from "../core/message-formatter.js";
import type { UpdateOptions } from "../core/mode-view.js";
import { formatMovePath, formatResultSubtext } from "../core/moves.js";
import { TASK_EMOJI } from "../core/tokens.js";
import { formatClaim, formatComment, renderClaimCard } from "./claim-card.js";
import {
  createRaceButtons,
  describeRaceSettings,
  formatNextAction,
  formatSeatTitle,
  type RaceViewOptions,
  renderRace,
} from "./match-view.js";

function getEventSeatId(event: RaceEvent): number | undefined {
  return "previousState" in event || "holder" in event ? event.seatId : undefined;
}

function isWinner(match: RaceMatch, id: number): boolean {
  const hasFinished = getSeatProgress(match, getSeat(match, id)).finish !== undefined;
  return hasFinished && computeRaceStandings(match).some(({ seat, rank }) => seat.id === id && rank === 1);
}

/** `/snl board`: the whole race, with the caller's own seat. */
export function renderRaceForUser(
  match: RaceMatch,
  { actor }: CommandContext,
  style?: RaceViewOptions["style"],
): MessageTemplate {
  const [seat, second] = getActorSeats(match, actor);
  const own = second ? undefined : seat;
  const eventLines = (formatter: MessageFormatter): LocalizableText[] => [
    t`The race on ${formatBoardTitle(match.board)}`,
    ...(own ? [t`${formatSeatTitle(own, formatter)} is Player ${own.id}, on ${own.position}.`] : []),
  ];
  return renderRace(match, {
    eventLines,
    now: actor.now,
    seat: own,
    showsFullDetails: true,
    showsStatuses: true,
    style,
  });
}

export function renderRaceUpdate(
  { before, events, match }: MatchUpdate<RaceMatch>,
  { actor, source, unitOfWork, settings }: CommandContext,
  { proofs: files = [] }: UpdateOptions,
): MessageTemplate {
  const last = events.findLast(({ kind }) => kind !== "feedChanged") ?? events[0]!;
  const id = getEventSeatId(last);
  const seat = id ? getSeat(match, id) : undefined;
  const eventLines = (formatter: MessageFormatter): LocalizableText[] =>
    events.flatMap((event) => [
      ...formatEvent(event, match, formatter),
      ...formatDroppedClaim(event, before as RaceMatch),
    ]);
  const mentionedUserIds =
    last.kind === "claimReviewed" && last.previousState.progress.claim?.actor.id
      ? [last.previousState.progress.claim.actor.id]
      : [];
  const { style } = match.options;

  if (last.kind === "claimed" && !last.isApproved) {
    const { guildId, channelId } = unitOfWork.scope;
    const staffRoleId = channelId === match.state.feed?.channelId ? settings.moderatorRoleId : undefined;
    return { ...renderClaimCard(match, last, (before as RaceMatch).state.eventCount, { guildId, staffRoleId }), files };
  }
  const isLobby = match.stage === "lobby";
  if (!isLobby && !isOver(match) && !["raceRolled", "moved", "undone", "started"].includes(last.kind)) {
    const formatText = (formatter: MessageFormatter): LocalizableText =>
      joinLines([
        ...eventLines(formatter),
        ...(seat ? formatNextAction(match, seat, actor.now, formatter, last.kind === "claimReviewed") : []),
      ]);
    return {
      text: createTextRenderer(style, formatText),
      mode: "public",
      buttons: createRaceButtons(match, seat),
      files,
      mentionedUserIds,
    };
  }
  // Hundreds may join, so the lobby's message is edited in place.
  const mode = isLobby && source && !source.isEphemeral ? "update" : "public";
  const showsFullDetails = isLobby || last.kind === "started";
  const message = renderRace(match, {
    eventLines,
    now: actor.now,
    seat,
    roll: findEvent(events, "raceRolled")?.roll,
    showsFullDetails,
    mode,
  });
  return { ...message, prefersUpdate: true, files: [...files, ...(message.files ?? [])], mentionedUserIds };
}

function formatDroppedClaim(event: RaceEvent, before: RaceMatch): LocalizableText[] {
  const seat =
    (event.kind === "left" || event.kind === "kicked") && event.seatId ? getSeat(before, event.seatId) : undefined;
  if (!seat || !getSeatProgress(before, seat).claim) return [];
  return [t`The waiting claim on ${seat.position} was dropped. Back in the race, that seat has to claim it again.`];
}

function formatEvent(event: RaceEvent, match: RaceMatch, formatter: MessageFormatter): LocalizableText[] {
  const actorName = markdown`**${event.actor.name}**`;
  const id = getEventSeatId(event);
  const seatTitle = id ? formatSeatTitle(getSeat(match, id), formatter) : actorName;
  switch (event.kind) {
    case "raceOpened":
      return [
        t`${actorName} opened a race on ${formatBoardTitle(match.board)}!`,
        formatSubtext(formatMeanTurns(match.board)),
        formatSubtext(
          t`For teams, use \`/snl race team\`. Threads here play the race too; add me and the reviewers to any private one.`,
        ),
      ];
    case "seated":
      return [
        getSeatUser(event)
          ? t`${seatTitle} is in, as Player ${event.seatId}.`
          : t`${actorName} added the team ${seatTitle}, as Player ${event.seatId}.`,
      ];
    case "left":
      return [
        event.user.id === event.actor.id
          ? t`${actorName} left the race.`
          : t`${actorName} took the team **${event.user.name}** out of the race.`,
      ];
    case "kicked":
      return [t`${actorName} removed ${formatUserMention(event.user.id)} from the race.`];
    case "kickUndone":
      return [t`**${event.actor.name}** let ${formatUserMention(event.user.id)} back in.`];
    case "seatReassigned":
      return [t`${actorName} gave the seat of Player ${event.seatId} to the team ${seatTitle}.`];
    case "seatsCleared":
      return [t`The single seats are cleared.`];
    case "started":
      return [t`${actorName} started the race. Press **Roll**!`];
    case "settingsUpdated":
      return [
        joinSentences(
          t`${actorName} changed the race's settings.`,
          ...(match.stage === "lobby" ? [] : describeRaceSettings(match)),
        ),
      ];
    case "optionsUpdated":
      return [t`${actorName} set \`style\` to ${event.style}.`];
    case "paused":
      return [t`${actorName} paused the race. Rolls and claims wait, but the clock runs on.`];
    case "resumed":
      return [t`${actorName} resumed the race.`];
    case "ended":
      return [t`${actorName} ended the race.`];
    case "raceRolled":
      return formatRaceRoll(event, match, seatTitle, formatter);
    case "moved":
      return [t`${actorName} moved ${seatTitle} from ${event.previousState.position} to ${event.to}.`];
    case "claimed":
      return [...formatClaim(match, event, formatter, "✅"), ...formatWin(match, event)];
    case "claimReviewed": {
      const claimantId = event.previousState.progress.claim?.actor.id;
      const mention = claimantId ? markdown` (${formatUserMention(claimantId)})` : "";
      return [
        markdown`${formatVerdict(match, event, formatter)}${mention}`,
        ...formatComment(event.text, formatter),
        ...formatWin(match, event),
      ];
    }
    case "taskSkipped":
      return [t`${actorName} used a skip on the task of ${seatTitle}, on ${event.previousState.position}.`];
    case "feedChanged":
      return [
        event.channelId
          ? t`${actorName} made ${formatChannelMention(event.channelId)} the race's feed.`
          : t`${actorName} removed the race's feed.`,
      ];
    case "undone": {
      const square = event.previousState.position;
      if (event.undoneEventKind === "raceRolled")
        return [t`${actorName} took back the roll of ${seatTitle}, who is on ${square} again.`];
      if (event.undoneEventKind === "taskSkipped")
        return [t`${actorName} took back the skip of ${seatTitle}, on ${square}.`];
      if (event.undoneEventKind === "moved")
        return [t`${actorName} took back the move of ${seatTitle}, who is on ${square} again.`];
      return [t`${actorName} took back the verdict on the task of ${seatTitle}, on ${square}.`];
    }
    case "seatFinished":
    case "claimPosted":
    case "feedUpdated":
    case "boardEdited":
    case "boardSaved":
    case "userErased":
      return [];
    default:
      return event satisfies never;
  }
}

function formatRaceRoll(
  { roll, isReroll, actor, previousState }: EventOf<RaceEvent, "raceRolled">,
  match: RaceMatch,
  seatTitle: LocalizableText,
  formatter: MessageFormatter,
): LocalizableText[] {
  const { layout } = match.board;
  const note = roll.to !== roll.landed && !formatter.isMinimal && layout.notes[roll.landed];
  const optionalTask =
    getSeatProgress(match, getSeat(match, roll.player)).pendingTaskEventIndex === undefined &&
    roll.landed !== roll.from &&
    getTask(layout, roll.to);
  return [
    ...(isReroll ? [t`**${actor.name}** used a reroll on the task on ${previousState.position}.`] : []),
    t`${seatTitle} rolled ${roll.value}: ${formatMovePath(match.board, roll, formatter)}`,
    formatResultSubtext(roll, isWinner(match, roll.player)),
    ...(note ? [formatNote(note)] : []),
    ...(optionalTask ? [formatNote(optionalTask, formatter.formatEmoji(TASK_EMOJI))] : []),
  ];
}

function formatWin(
  match: RaceMatch,
  { seatId, isApproved }: { seatId: number; isApproved?: boolean },
): LocalizableText[] {
  return isApproved && isWinner(match, seatId) ? [formatResultSubtext({ player: seatId, landed: 0, to: 0 }, true)] : [];
}

function formatVerdict(
  match: RaceMatch,
  { actor, seatId, isApproved, previousState }: EventOf<RaceEvent, "claimReviewed">,
  formatter: MessageFormatter,
): LocalizableText {
  const [title, square] = [formatSeatTitle(getSeat(match, seatId), formatter), previousState.position];
  const verdict = isApproved
    ? t`**${actor.name}** approved the task on ${square} for ${title}.`
    : t`**${actor.name}** rejected the claim on ${square} for ${title}.`;
  return markdown`${formatter.formatEmoji(isApproved ? "✅" : "❌")}${verdict}`;
}

export function renderVerdictLine(match: RaceMatch, verdict: EventOf<RaceEvent, "claimReviewed">): TextRenderer {
  return createTextRenderer(match.options.style, (formatter) => formatVerdict(match, verdict, formatter));
}
