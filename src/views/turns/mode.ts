import { analyzeBoardIncrementally } from "../../analysis/odds.js";
import { isUnplayed } from "../../match/core/state.js";
import type { TurnMatch } from "../../match/turns/state.js";
import { t } from "../../text/localizable-text.js";
import { formatBoardTitle } from "../core/board-summary.js";
import type { ModeView } from "../core/mode-view.js";
import { describeAnalysis } from "../core/odds.js";
import { renderTurnUpdate } from "./event-messages.js";
import { renderTurnMatch } from "./match-view.js";

export const TURN_VIEW: ModeView<TurnMatch> = {
  renderUpdate: renderTurnUpdate,
  renderMatch: (match, _, style) =>
    renderTurnMatch(match, {
      eventLines: [t`The game on ${formatBoardTitle(match.board)}`],
      showsFullDetails: true,
      style,
    }),
  renderSetup: (match, eventLines) => renderTurnMatch(match, { eventLines }),
  async describeOdds({ board, seats }) {
    const playerCount = Math.max(1, seats.filter(({ isInactive }) => !isInactive).length);
    return describeAnalysis(
      await analyzeBoardIncrementally(board.layout, board.rules, playerCount),
      board,
      playerCount,
    );
  },
  getLatestRolls: ({ state }) => state.latestRequest.rolls,
  needsForecast: (match) =>
    isUnplayed(match) || (match.stage === "playing" && match.seats.length > 1 && !match.board.rules.bump),
  boardRestoreHint: t`\`/snl new board:last\` brings your earlier board back.`,
};
