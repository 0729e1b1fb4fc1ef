import { Refusal } from "../../src/engine/refusal.js";
import { defineCommand } from "../../src/interactions/command.js";
import { createEphemeralReply } from "../../src/interactions/reply.js";
import { requireModerator } from "../../src/match/core/guards.js";
import { NO_RACE_MESSAGE } from "../../src/match/race/guards.js";
import { isRace } from "../../src/match/race/state.js";
import { readChannel } from "../../src/storage/repositories/channel.js";
import { readLog } from "../../src/storage/repositories/event-log.js";
import { t } from "../../src/text/localizable-text.js";
import { createLogAttachments, formatRaceLogCsv } from "../../src/views/race/log-csv.js";

/** Where Discord allows more, a larger file would only be slower to send. */
const MAX_FILE_BYTES = 8 * 2 ** 20;

export const raceLogCommand = defineCommand({
  name: "race log",
  description: t`Get all that has happened in the race, as a CSV file`,
  options: {},
  pendingMessage: t`That is a long log. I will send it here when it is ready.`,
  availability: "guildOnly",
  worksInFeed: true,
  preconditions: [requireModerator],
  async run(_, { unitOfWork, maxFileBytes = MAX_FILE_BYTES }) {
    const { id, match, log, retainedLog } = await readChannel(unitOfWork);
    const raceLog = isRace(match) ? log : retainedLog;
    if (!raceLog) throw new Refusal(NO_RACE_MESSAGE);

    const files = await unitOfWork.runExpensiveTask(() =>
      unitOfWork.runUninterruptible(async () =>
        createLogAttachments(
          await formatRaceLogCsv(unitOfWork.scope.guildId, () => readLog(unitOfWork.store, id, raceLog)),
          Math.min(maxFileBytes, MAX_FILE_BYTES),
        ),
      ),
    );
    return createEphemeralReply(t`Here is the race's log. It is kept until this channel's next race.`, { files });
  },
});
