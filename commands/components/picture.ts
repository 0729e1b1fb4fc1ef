import { defineCommand } from "../../src/interactions/command.js";
import { createEphemeralReply, type MessageTemplate, RENDER_FAILED_MESSAGE } from "../../src/interactions/reply.js";
import { requireMatchById } from "../../src/match/core/guards.js";
import { isHostOrModerator, isOver } from "../../src/match/core/state.js";
import { readChannel } from "../../src/storage/repositories/channel.js";
import { formatSubtext, t } from "../../src/text/localizable-text.js";
import { createBoardImageRequest } from "../../src/views/core/attachments.js";
import { withView } from "../../src/views/mode.js";

export const pictureCommand = defineCommand({
  name: "picture",
  description: t`Picture`,
  options: {},
  isComponentOnly: true,
  customIdFields: ["matchId"],
  worksInFeed: true,
  async run(_, { actor, unitOfWork, customIdArguments: { matchId } }) {
    const match = requireMatchById(await readChannel(unitOfWork), matchId);
    const rolls = withView(match, (view, own) => view.getLatestRolls(own));
    const fallback = (): MessageTemplate => createEphemeralReply(RENDER_FAILED_MESSAGE);
    const picture = { ...createBoardImageRequest(match.board.layout, match.seats, rolls), fallback };
    if (isOver(match) || !isHostOrModerator(match, actor) || match.options.style === "picture") {
      return createEphemeralReply(formatSubtext(t`The host can choose pictures with \`/snl rules style:picture\`.`), {
        picture,
      });
    }
    const customId = { commandName: "rules", customIdArguments: { matchId: match.id }, values: { style: "picture" } };
    const buttons = [{ label: t`Use pictures`, customId }];
    return createEphemeralReply(formatSubtext(t`You can switch this game to a picture with every roll.`), {
      picture,
      buttons,
    });
  },
});
