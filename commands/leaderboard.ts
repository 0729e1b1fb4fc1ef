import { hashToInteger } from "../src/common/hash.js";
import { applyIfGiven, defineCommand } from "../src/interactions/command.js";
import { createBooleanOption } from "../src/interactions/options.js";
import { createEphemeralReply } from "../src/interactions/reply.js";
import { requireRecentConfirmation } from "../src/match/core/confirmation.js";
import { requireModerator } from "../src/match/core/guards.js";
import { type LeaderboardRow, readLeaderboard, resetLeaderboard } from "../src/storage/repositories/leaderboard.js";
import {
  formatOrdinal,
  joinParagraphs,
  joinSentences,
  type LocalizableText,
  markdown,
  t,
} from "../src/text/localizable-text.js";
import { truncateText } from "../src/text/user-text.js";

const RANKING_RULE = t`A game counts when two or more people play and I throw every die.`;

export const leaderboardCommand = defineCommand({
  name: "leaderboard",
  description: t`See who wins most in this server`,
  options: { reset: createBooleanOption(t`For moderators: clear it, and start a new season`) },
  preconditions: [applyIfGiven(["reset"], requireModerator)],
  customIdFields: ["confirmation", "askedAt"],
  async run({ reset }, { actor, unitOfWork, customIdArguments }) {
    const { leaders, own } = await readLeaderboard(unitOfWork, actor.id);
    if (leaders.length === 0) {
      return createEphemeralReply(
        joinSentences(t`Nobody is on the leaderboard yet.`, RANKING_RULE, t`Start one with \`/snl new\`.`),
      );
    }
    const top = [markdown`🏆 ${t`**Leaderboard**`}`, ...leaders.map(formatRow)];
    if (!reset) {
      const ownLine = own ? t`You: ${formatRow(own)}` : joinSentences(t`You have no games yet.`, RANKING_RULE);
      return { text: joinParagraphs(top, [ownLine]), mode: "public" };
    }

    requireRecentConfirmation(
      t`Clear everyone's wins and games, and start a new season? This cannot be undone.`,
      hashToInteger(leaders),
      actor,
      customIdArguments,
    );
    await resetLeaderboard(unitOfWork);
    return {
      text: joinParagraphs([t`**${actor.name}** started a new season. This is how the last one ended:`], top),
      mode: "public",
    };
  },
});

function formatRow({ score: [, name, winCount, gameCount], rank }: LeaderboardRow): LocalizableText {
  return markdown`${formatOrdinal(rank)} **${truncateText(name, 12)}** · ${t`${winCount} {win|wins} in ${gameCount} {game|games}`}`;
}
