import { createTextAttachment, type MessageTemplate } from "../../interactions/reply.js";
import type { Seat, Style } from "../../match/core/schemas.js";
import { isOver, isUnplayed } from "../../match/core/state.js";
import type { TurnMatch } from "../../match/turns/state.js";
import { formatSubtext, joinLines, joinParagraphs, type LocalizableText, t } from "../../text/localizable-text.js";
import { createBoardImageRequest } from "../core/attachments.js";
import { createTextRenderer, type MessageFormatter } from "../core/message-formatter.js";
import { formatBoardDetails, renderTextBoard } from "../core/text-board.js";
import { groupSeatsBySquare } from "../core/tokens.js";
import { createTurnButtons } from "./buttons.js";
import { formatGameSummary, formatWinner } from "./game-summary.js";
import { formatHighlight } from "./highlights.js";
import { formatRoll, formatRolls } from "./roll-messages.js";
import {
  computeStandings,
  formatAllStandings,
  formatStandings,
  type Standing,
  selectVisibleStandings,
} from "./standings.js";
import { formatOutlook, formatTurnPrompt } from "./turn-prompt.js";

export interface ViewOptions extends Partial<Pick<MessageTemplate, "mode" | "mentionedUserIds">> {
  /** Shown above the board. */
  eventLines?: LocalizableText[];
  /** Show the latest rolls, with their result lines. */
  hasRolled?: boolean;
  /** The match before those rolls. */
  before?: TurnMatch;
  /** List every jump and player, as before the first roll. */
  showsFullDetails?: boolean;
  /** A seat to keep in the standings however many there are. */
  highlightedSeat?: Seat;
  style?: Style;
}

/** Renders the event lines, the board, the standings, the turn prompt and the buttons. */
export function renderTurnMatch(
  match: TurnMatch,
  viewOptions: ViewOptions,
  standings = computeStandings(match),
): MessageTemplate {
  const { style = match.options.style, mode = "public", mentionedUserIds } = viewOptions;
  const visible = selectVisibleStandings(match, standings, viewOptions.highlightedSeat);
  const formatText = (formatter: MessageFormatter): LocalizableText =>
    formatMatch(match, viewOptions, formatter, formatter.isMinimal ? [] : visible, standings.length);

  const needsFile = visible.length < standings.length && (viewOptions.showsFullDetails || isOver(match));
  const fallback = (): MessageTemplate => renderTurnMatch(match, { ...viewOptions, style: "emoji" }, standings);
  const picture =
    style === "picture" && createBoardImageRequest(match.board.layout, match.seats, match.state.latestRequest.rolls);
  return {
    text: createTextRenderer(style, formatText),
    mode,
    buttons: createTurnButtons(match, style),
    files: needsFile ? [createTextAttachment("standings.txt", formatAllStandings(standings, isOver(match)))] : [],
    picture: picture ? { ...picture, fallback } : undefined,
    mentionedUserIds,
  };
}

function formatHeader(
  match: TurnMatch,
  { eventLines = [], hasRolled, showsFullDetails }: ViewOptions,
  formatter: MessageFormatter,
): LocalizableText[] {
  const lastRoll = match.state.latestRequest.rolls.at(-1);
  const top = [...(match.stage === "won" ? [formatWinner(match, formatter)] : []), ...eventLines];
  if (!hasRolled)
    return showsFullDetails && lastRoll
      ? [...top, formatSubtext(t`Last roll: ${formatRoll(match, lastRoll, formatter)}`)]
      : top;
  return [...top, ...formatRolls(match, formatter)];
}

function formatMatch(
  match: TurnMatch,
  viewOptions: ViewOptions,
  formatter: MessageFormatter,
  visible: Standing[],
  seated: number,
): LocalizableText {
  const { layout } = match.board;
  const { before, hasRolled } = viewOptions;
  // One line of commentary at most keeps a turn within a phone's screen.
  const outlook = formatOutlook(match, formatter);
  const hasHighlight = hasRolled && before && !formatter.omitsOlderMoves && !outlook?.isWinning;
  const highlight = hasHighlight ? formatHighlight(before, match, formatter) : [];
  const top = [...formatHeader(match, viewOptions, formatter), ...highlight];
  const details = isUnplayed(match) || viewOptions.showsFullDetails ? formatBoardDetails(match.board, formatter) : [];
  const hasProbabilities = visible[0]?.probability !== undefined;
  const bottom = isOver(match)
    ? formatGameSummary(match, formatter)
    : formatTurnPrompt(match, formatter, {
        outlook: highlight.length > 0 ? undefined : outlook?.text,
        hasProbabilities,
      });
  const focusSquare =
    (viewOptions.hasRolled ? match.state.latestRequest.rolls[0]?.to : match.seats[match.state.turnIndex]?.position) ??
    0;
  const view = {
    layout,
    occupants: groupSeatsBySquare(match.seats),
    focusSquare,
    maxRows: formatter.maxRows,
    highlightedSeat: match.state.turnIndex + 1,
    hasProbabilities,
    showsLegend: viewOptions.showsFullDetails || (match.state.round === 1 && !match.state.isRoundOver),
  };
  const standings = formatStandings(
    match,
    visible,
    formatter,
    viewOptions.hasRolled ? match.state.latestRequest.rolls : [],
  );
  const omitted = seated > visible.length ? [t`and ${seated - visible.length} more`] : [];

  const body = formatter.isAscii
    ? [...renderTextBoard(formatter, view, [...standings, ...omitted]), ...details]
    : [...renderTextBoard(formatter, view), ...details, ...standings, ...omitted.map(formatSubtext)];
  return isOver(match) ? joinParagraphs([...top, ...body], bottom) : joinLines([...top, ...body, ...bottom]);
}
