import { START } from "../../src/engine/board.js";
import { defineCommand } from "../../src/interactions/command.js";
import { requireRace } from "../../src/match/race/guards.js";
import { getActorSeats } from "../../src/match/race/queries.js";
import { readChannel } from "../../src/storage/repositories/channel.js";
import { t } from "../../src/text/localizable-text.js";
import { renderTaskList } from "../../src/views/race/task-list.js";

export const tasksCommand = defineCommand({
  name: "tasks",
  description: t`Tasks`,
  options: {},
  isComponentOnly: true,
  worksInFeed: true,
  customIdFields: ["matchId", "square"],
  async run(_, { actor, unitOfWork, customIdArguments: { matchId, square } }) {
    const match = requireRace(await readChannel(unitOfWork), matchId);
    const ownSquare = getActorSeats(match, actor)[0]?.position;
    return renderTaskList(match, square ?? ownSquare ?? START, ownSquare);
  },
});
