import { defineCommand } from "../src/interactions/command.js";
import { readMatch } from "../src/storage/repositories/channel.js";
import { type LocalizableText, t } from "../src/text/localizable-text.js";
import { withView } from "../src/views/mode.js";

export const oddsCommand = defineCommand({
  name: "odds",
  description: t`See how long this board plays, and why`,
  options: {},
  worksInFeed: true,
  async run(_, { actor, unitOfWork }) {
    const match = await readMatch(unitOfWork);
    // One at a time, so that the guild's other expensive tasks wait for at most one analysis.
    const analyze = (): Promise<LocalizableText> =>
      unitOfWork.store.withLock("odds", unitOfWork.scope.guildId, () =>
        unitOfWork.runExpensiveTask(() => withView(match, (view, own) => view.describeOdds(own, actor.now))),
      );
    const text = await unitOfWork.waitPastDeadline(analyze, t`I am still working out the odds. They will follow.`);
    return { text, mode: "public" };
  },
});
