import { START } from "../../engine/board.js";
import { type Button, createTextAttachment, type Message, type MessageTemplate } from "../../interactions/reply.js";
import type { Roll, Seat, Style } from "../../match/core/schemas.js";
import { isOver } from "../../match/core/state.js";
import { describeRejection } from "../../match/race/actions.js";
import { countRemaining, validateAllowance } from "../../match/race/allowances.js";
import {
  computeRaceStandings,
  getCooldownEnd,
  getPendingTask,
  getRaceDeadline,
  getSeatProgress,
  hasTasksEnabled,
  hasTeams,
  isPastDeadline,
  type RaceStanding,
  resolveRaceSettings,
} from "../../match/race/queries.js";
import type { RaceMatch } from "../../match/race/state.js";
import {
  formatOrdinal,
  formatRelativeTime,
  formatSubtext,
  joinLines,
  joinParagraphs,
  joinSentences,
  joinText,
  type LocalizableText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import { createBoardImageRequest } from "../core/attachments.js";
import { formatNote } from "../core/board-summary.js";
import { createMatchButton } from "../core/buttons.js";
import { createTextRenderer, type MessageFormatter } from "../core/message-formatter.js";
import { formatBoardDetails, renderTextBoard } from "../core/text-board.js";
import { getSeatName, groupSeatsBySquare, TASK_EMOJI } from "../core/tokens.js";

const MAX_LISTED = { brief: 3, full: 10 };
/** So that a seat, its task and its buttons fit on a phone. */
const COMPACT_ROW_COUNT = 4;
const MEDALS = ["🥇", "🥈", "🥉"];

export interface RaceViewOptions {
  eventLines: (formatter: MessageFormatter) => LocalizableText[];
  now: number;
  /** The seat that the message concerns. */
  seat?: Seat;
  roll?: Roll;
  /** Show the whole board and the race's settings, not only the rows around `seat`. */
  showsFullDetails?: boolean;
  /** Say what each listed seat is doing. */
  showsStatuses?: boolean;
  style?: Style;
  mode?: Message["mode"];
}

export function formatSeatTitle(seat: Seat, formatter: MessageFormatter): LocalizableText {
  return markdown`${formatter.formatToken(seat.id)}**${formatter.formatName(seat)}**`;
}

export function formatRejection(match: RaceMatch, seat: Seat, formatter: MessageFormatter): LocalizableText[] {
  const progress = getSeatProgress(match, seat);
  const rejection = progress.rejection && {
    ...progress.rejection,
    text: formatter.shortenUserText(progress.rejection.text ?? ""),
  };
  return describeRejection({ rejection }).map((line) => markdown`${formatter.formatEmoji("❌")}${line}`);
}

/** The seat's task, and what it can do next. */
export function formatNextAction(
  match: RaceMatch,
  seat: Seat,
  now: number,
  formatter: MessageFormatter,
  omitsRejection = false,
): LocalizableText[] {
  if (match.stage === "lobby" || seat.isInactive) return [];
  const { claim, finish, hasExtraRoll } = getSeatProgress(match, seat);
  if (finish) {
    const standings = computeRaceStandings(match);
    const { rank } = standings.find((standing) => standing.seat.id === seat.id)!;
    const isShared = standings.filter((standing) => standing.rank === rank).length > 1;
    return [
      markdown`${formatter.formatEmoji("🏁")}${isShared ? t`Finished, in a shared **${formatOrdinal(rank)}** place!` : t`Finished in **${formatOrdinal(rank)}** place!`}`,
    ];
  }
  const task = getPendingTask(match, seat);
  const visible = task ? [formatNote(task, formatter.formatEmoji(TASK_EMOJI))] : [];
  if (claim) return [...visible, t`The claim is waiting for a moderator.`];
  if (isOver(match) || match.state.isPaused || isPastDeadline(match, now)) return visible;
  if (task)
    return [
      ...visible,
      ...(omitsRejection ? [] : formatRejection(match, seat, formatter)),
      t`Do that, then press **Done**.`,
    ];
  const cooldownEnd = getCooldownEnd(match, seat, now);
  return [
    cooldownEnd
      ? t`Next roll ${formatRelativeTime(cooldownEnd)}.`
      : hasExtraRoll
        ? t`Press **Roll** again!`
        : t`Press **Roll** to go on.`,
  ];
}

export function createRaceButtons(
  match: RaceMatch,
  seat: Seat | undefined,
  style?: Style,
  showsTasks = false,
): Button[] {
  const tasks = showsTasks ? [createMatchButton(match, t`Tasks`, "tasks")] : [];
  const picture = style && style !== "picture" ? [createMatchButton(match, t`Picture`, "picture")] : [];
  if (isOver(match)) return [...tasks, ...picture];
  const join = hasTeams(match) ? [] : [createMatchButton(match, t`Join`, "join", match.stage === "lobby")];
  if (match.stage === "lobby") return [...join, createMatchButton(match, t`Start`, "start"), ...tasks, ...picture];
  const hasTask = seat !== undefined && getPendingTask(match, seat) !== undefined;
  const roll = createMatchButton(match, t`Roll`, "roll", !hasTask, { observedCount: match.state.eventCount });
  const claim = hasTasksEnabled(match) ? [createMatchButton(match, t`Done`, "race done", hasTask)] : [];
  const allowances = (["reroll", "skip"] as const).flatMap((allowance) => {
    if (!seat || validateAllowance(match, seat, allowance)) return [];
    const count = countRemaining(match, seat, allowance);
    return createMatchButton(
      match,
      allowance === "reroll" ? t`Reroll (${count} left)` : t`Skip (${count} left)`,
      allowance,
    );
  });
  return [
    ...(hasTask ? [...claim, roll] : [roll, ...claim]),
    ...allowances,
    ...(seat ? [] : join),
    ...tasks,
    ...picture,
  ];
}

export function describeRaceSettings(match: RaceMatch): LocalizableText[] {
  const { cooldownHours, taskMode, durationDays, rerollLimit = 0, skipLimit = 0 } = resolveRaceSettings(match);
  const deadline = getRaceDeadline(match);
  return [
    cooldownHours > 0 ? t`One roll every ${cooldownHours} {hour|hours}.` : t`No wait between rolls.`,
    ...(!hasTasksEnabled(match)
      ? []
      : [taskMode === "review" ? t`A moderator approves each task.` : t`Tasks are done on trust.`]),
    ...(rerollLimit + skipLimit > 0
      ? [t`Each seat has ${rerollLimit} {reroll|rerolls} and ${skipLimit} {skip|skips}.`]
      : []),
    ...(deadline
      ? [t`Time is up ${formatRelativeTime(deadline)}.`]
      : durationDays
        ? [t`It lasts ${durationDays} {day|days} from Start.`]
        : []),
  ];
}

function formatRaceStatus(match: RaceMatch, { now, showsFullDetails }: RaceViewOptions): LocalizableText[] {
  if (isOver(match))
    return [t`The race is over.`, formatSubtext(t`Moderators can get all that happened with \`/snl race log\`.`)];
  const settingLines = showsFullDetails ? describeRaceSettings(match) : [];
  const state = isPastDeadline(match, now)
    ? [t`Time is up. A moderator decides the last claims, then uses \`/snl end\`.`]
    : match.state.isPaused
      ? [t`The race is paused.`]
      : match.stage !== "lobby"
        ? []
        : [
            hasTeams(match)
              ? t`We begin when a moderator presses **Start**.`
              : t`Press **Join** for a seat. We begin when a moderator presses **Start**.`,
          ];
  return [...(settingLines.length > 0 ? [joinSentences(...settingLines)] : []), ...state];
}

/** Says whether the seat may roll, is working on a task or awaits review, and since when. */
function formatSeatStatus(match: RaceMatch, seat: Seat, now: number): LocalizableText | undefined {
  const { claim, finish, pendingTaskEventIndex, statusChangedAt, lastRoll } = getSeatProgress(match, seat);
  if (finish || match.stage !== "playing") return undefined;
  if (claim) return t`awaits review, claimed ${formatRelativeTime(claim.queuedAt)}`;
  const changedAt = statusChangedAt ?? lastRoll?.timestamp ?? match.state.startedAt!;
  if (pendingTaskEventIndex !== undefined) return t`working on a task, since ${formatRelativeTime(changedAt)}`;
  if (match.state.isPaused || isPastDeadline(match, now)) return undefined;
  const readyAt = Math.max(changedAt, getCooldownEnd(match, seat, changedAt) ?? 0);
  return readyAt > now
    ? t`next roll ${formatRelativeTime(readyAt)}`
    : t`may roll, since ${formatRelativeTime(readyAt)}`;
}

/** With `now`, it includes the seat's status. The number is the one on the seat's token in a picture. */
function formatRaceStanding(
  match: RaceMatch,
  { seat, rank, hasFinished }: RaceStanding,
  formatter: MessageFormatter,
  now?: number,
): LocalizableText {
  const name = markdown`${formatter.formatToken(seat.id)}${formatter.formatName(seat, seat.holder.kind === "team" ? undefined : 16)}`;
  if (match.stage === "lobby") return joinText([name, t`Player ${seat.id}`], formatter.separator);
  const medal = (hasFinished || isOver(match)) && MEDALS[rank - 1];
  const square = hasFinished ? t`finished` : t`on **${seat.position}**`;
  const line = joinText(
    [markdown`${medal ? formatter.formatEmoji(medal) : ""}${formatOrdinal(rank)} ${name} (${seat.id})`, square],
    formatter.separator,
  );
  const status = now !== undefined && !formatter.limitsBoardRows && formatSeatStatus(match, seat, now);
  return status ? joinLines([line, formatSubtext(status)]) : line;
}

/** Renders the event lines, the next action of `seat`, the board, and that seat among the leaders. */
export function renderRace(match: RaceMatch, viewOptions: RaceViewOptions): MessageTemplate {
  const { eventLines, now, seat, roll, style = match.options.style, mode = "public" } = viewOptions;
  const showsFullDetails = viewOptions.showsFullDetails || isOver(match);
  const { layout } = match.board;
  const standings = computeRaceStandings(match);
  const maxListed = showsFullDetails ? MAX_LISTED.full : MAX_LISTED.brief;
  const listed = standings.filter((standing, index) => index < maxListed || standing.seat.id === seat?.id);
  // `seat` comes first, so that its token is visible on a shared square.
  const getSeats = (subset: RaceStanding[]): Seat[] => [
    ...(seat ? [seat] : []),
    ...subset.flatMap((each) => (each.seat.id === seat?.id ? [] : [each.seat])),
  ];

  const formatText = (formatter: MessageFormatter): LocalizableText => {
    const focusSquare = (seat ?? standings[0]?.seat)?.position ?? 0;
    const maxRows = Math.min(formatter.maxRows, showsFullDetails ? formatter.maxRows : COMPACT_ROW_COUNT);
    const rendered = getSeats(standings.length <= MAX_LISTED.full ? standings : listed);
    const visible = formatter.isMinimal ? [] : listed;
    const omittedCount = standings.length - visible.length;
    return joinParagraphs(
      [...eventLines(formatter), ...(seat ? formatNextAction(match, seat, now, formatter) : [])],
      renderTextBoard(formatter, {
        layout,
        occupants: groupSeatsBySquare(rendered),
        focusSquare,
        maxRows,
        highlightedSeat: seat?.id,
        showsLegend: showsFullDetails || roll?.from === START,
      }),
      viewOptions.showsFullDetails ? formatBoardDetails(match.board, formatter) : [],
      [
        ...visible.map((standing) =>
          formatRaceStanding(match, standing, formatter, viewOptions.showsStatuses ? now : undefined),
        ),
        ...(omittedCount > 0 ? [formatSubtext(t`and ${omittedCount} more`)] : []),
      ],
      formatRaceStatus(match, viewOptions),
    );
  };

  const formatAllRanks = (): LocalizableText =>
    joinLines(
      standings.map(({ seat, rank }) =>
        joinText(
          [
            t`${formatOrdinal(rank)}: Player ${seat.id}, ${getSeatName(seat)}, on ${seat.position}`,
            ...[formatSeatStatus(match, seat, now) ?? []].flat(),
          ],
          ", ",
        ),
      ),
    );
  const fallback = (): MessageTemplate => renderRace(match, { ...viewOptions, style: "emoji" });
  return {
    text: createTextRenderer(style, formatText),
    mode,
    buttons: createRaceButtons(match, seat, style, viewOptions.showsFullDetails),
    files:
      showsFullDetails && match.stage !== "lobby" && listed.length < standings.length
        ? [createTextAttachment("standings.txt", formatAllRanks())]
        : [],
    picture:
      style === "picture"
        ? { ...createBoardImageRequest(layout, getSeats(standings), roll ? [roll] : []), fallback }
        : undefined,
  };
}
