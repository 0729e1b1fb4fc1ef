import { Refusal } from "../../src/engine/refusal.js";
import { defineCommand } from "../../src/interactions/command.js";
import { requireMatchById } from "../../src/match/core/guards.js";
import { planRecapPost } from "../../src/match/turns/lifecycle.js";
import { replayEventLog } from "../../src/match/turns/replay.js";
import { isTurnMatch } from "../../src/match/turns/state.js";
import { readChannel, updateChannel } from "../../src/storage/repositories/channel.js";
import { readLog } from "../../src/storage/repositories/event-log.js";
import { t } from "../../src/text/localizable-text.js";
import { renderRecap } from "../../src/views/turns/recap.js";

export const recapCommand = defineCommand({
  name: "recap",
  description: t`Recap`,
  options: {},
  isComponentOnly: true,
  customIdFields: ["matchId"],
  async run(_, { actor, unitOfWork, customIdArguments: { matchId } }) {
    const channel = await readChannel(unitOfWork);
    const match = requireMatchById(channel, matchId);
    const { id, log } = channel;
    const snapshots =
      log &&
      isTurnMatch(match) &&
      (await unitOfWork.runExpensiveTask(() => replayEventLog(match, readLog(unitOfWork.store, id, log))));
    if (!snapshots)
      throw new Refusal(t`I do not have this game's rolls from its start. The next game will have a recap.`);
    const { events } = await updateChannel(unitOfWork, (current) =>
      planRecapPost(requireMatchById(current, match.id), actor),
    );
    return { ...renderRecap(match, snapshots), mode: events.length > 0 ? "public" : "ephemeral" };
  },
});
