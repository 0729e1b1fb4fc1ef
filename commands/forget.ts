import { applyIfGiven, createManagerPrecondition, defineCommand } from "../src/interactions/command.js";
import { createBooleanOption } from "../src/interactions/options.js";
import { createEphemeralReply } from "../src/interactions/reply.js";
import { requireRecentConfirmation } from "../src/match/core/confirmation.js";
import { Erasure } from "../src/storage/repositories/erasure.js";
import { t } from "../src/text/localizable-text.js";

const requireManager = createManagerPrecondition(
  t`Deleting everything takes Manage Server. To remove only yourself, use \`/snl forget\`.`,
);

export const forgetCommand = defineCommand({
  name: "forget",
  description: t`Remove yourself from this server's records`,
  options: { everything: createBooleanOption(t`With Manage Server: delete all of this server's data`) },
  pendingMessage: t`There is a lot to delete. I am working on it, and will tell you here when it is done.`,
  availability: "everywhere",
  preconditions: [applyIfGiven(["everything"], requireManager)],
  customIdFields: ["confirmation", "askedAt"],
  async run({ everything }, { actor, unitOfWork, customIdArguments }) {
    const erasure = new Erasure(unitOfWork.store, unitOfWork.scope.guildId, everything ? undefined : actor.id);
    const question = everything
      ? t`Delete every game, saved board and score in this server? This cannot be undone.`
      : t`Take you out of every game in this server, and off its leaderboard? This cannot be undone.`;
    requireRecentConfirmation(question, await erasure.computeScopeHash(), actor, customIdArguments);

    const { isComplete } = await unitOfWork.runUninterruptible(() => erasure.run(actor.now));
    if (!isComplete) {
      return createEphemeralReply(
        t`Done, except for some records that I cannot read. Ask whoever runs the bot to delete those.`,
      );
    }
    return createEphemeralReply(
      everything ? t`Done. This server's data is gone.` : t`Done. Your id and name are gone from this server's data.`,
    );
  },
});
