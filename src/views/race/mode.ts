import { analyzeBoard } from "../../analysis/odds.js";
import type { RaceMatch } from "../../match/race/state.js";
import type { ModeView } from "../core/mode-view.js";
import { renderRaceForUser, renderRaceUpdate } from "./event-messages.js";
import { describeForecast } from "./forecast.js";
import { renderRace } from "./match-view.js";

/** It has no `boardRestoreHint`, since opening a new match would unseat everyone. */
export const RACE_VIEW: ModeView<RaceMatch> = {
  renderUpdate: renderRaceUpdate,
  renderMatch: renderRaceForUser,
  renderSetup: (match, eventLines) =>
    renderRace(match, { eventLines: () => eventLines, now: match.lastActivityAt, showsFullDetails: true }),
  describeOdds: (match, now) =>
    describeForecast(match, analyzeBoard(match.board.layout, match.board.rules, 1, []), now),
  getLatestRolls: () => [],
  needsForecast: () => false,
};
