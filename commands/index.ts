import type { Command } from "../src/interactions/command.js";
import { boardCommand } from "./board.js";
import { defaultBoardCommand } from "./boards/default.js";
import { deleteBoardCommand } from "./boards/delete.js";
import { listBoardsCommand } from "./boards/list.js";
import { saveBoardCommand } from "./boards/save.js";
import { showBoardCommand } from "./boards/show.js";
import { rerollCommand, skipCommand } from "./components/allowances.js";
import { pictureCommand } from "./components/picture.js";
import { recapCommand } from "./components/recap.js";
import { rematchCommand } from "./components/rematch.js";
import { keepClassicCommand, setupCommand } from "./components/setup.js";
import { startCommand } from "./components/start.js";
import { tasksCommand } from "./components/tasks.js";
import { endCommand } from "./end.js";
import { exportCommand } from "./export.js";
import { forgetCommand } from "./forget.js";
import { generateCommand } from "./generate.js";
import { helpCommand } from "./help.js";
import { importCommand } from "./import.js";
import { joinCommand } from "./join.js";
import { kickCommand } from "./kick.js";
import { ladderCommand } from "./ladder.js";
import { leaderboardCommand } from "./leaderboard.js";
import { leaveCommand } from "./leave.js";
import { beginCommand, newCommand } from "./new.js";
import { noteCommand } from "./note.js";
import { oddsCommand } from "./odds.js";
import { raceDoneCommand } from "./race/done.js";
import { raceLogCommand } from "./race/log.js";
import {
  raceMoveCommand,
  racePauseCommand,
  raceResumeCommand,
  raceSetCommand,
  raceTeamCommand,
  raceUndoCommand,
} from "./race/manage.js";
import { raceOpenCommand } from "./race/open.js";
import { approveCommand, raceQueueCommand, rejectCommand } from "./race/review.js";
import { removeCommand } from "./remove.js";
import { rollCommand } from "./roll.js";
import { rulesCommand } from "./rules.js";
import { settingsCommand } from "./settings.js";
import { snakeCommand } from "./snake.js";
import { undoCommand } from "./undo.js";

export const COMMANDS: readonly Command[] = [
  newCommand,
  rollCommand,
  snakeCommand,
  ladderCommand,
  boardCommand,
  endCommand,
  helpCommand,
  joinCommand,
  leaveCommand,
  undoCommand,
  kickCommand,
  rulesCommand,
  leaderboardCommand,
  forgetCommand,
  noteCommand,
  removeCommand,
  importCommand,
  exportCommand,
  generateCommand,
  oddsCommand,
  saveBoardCommand,
  deleteBoardCommand,
  defaultBoardCommand,
  listBoardsCommand,
  showBoardCommand,
  settingsCommand,
  raceOpenCommand,
  raceSetCommand,
  raceTeamCommand,
  raceDoneCommand,
  raceQueueCommand,
  raceMoveCommand,
  raceUndoCommand,
  racePauseCommand,
  raceResumeCommand,
  raceLogCommand,
  approveCommand,
  rejectCommand,
  startCommand,
  beginCommand,
  setupCommand,
  keepClassicCommand,
  rematchCommand,
  recapCommand,
  pictureCommand,
  tasksCommand,
  rerollCommand,
  skipCommand,
];
