import { defineCommand } from "../src/interactions/command.js";
import { createEphemeralReply } from "../src/interactions/reply.js";
import { formatSubtext, joinParagraphs, t } from "../src/text/localizable-text.js";

const HELP = joinParagraphs(
  [
    t`**Snakes and Ladders:** first to 100 wins`,
    t`\`/snl new\` opens a game`,
    t`\`/snl roll\` joins it and takes your turn`,
    t`\`/snl snake\` adds a snake`,
    t`\`/snl ladder\` adds a ladder`,
    formatSubtext(t`On your own? \`/snl new computers:1\``),
  ],
  [
    t`**Play**`,
    t`\`/snl join\`, \`/snl leave\` at any time`,
    t`\`/snl board\` posts the game again`,
    t`\`/snl undo\` takes back a typed roll`,
    t`\`/snl odds\` shows how long it plays`,
    t`\`/snl leaderboard\` shows who wins`,
  ],
  [
    t`**Host**`,
    t`\`/snl rules\` sets house rules`,
    t`\`/snl kick\` a player, \`/snl end\` the game`,
    t`\`/snl race\` runs an event, \`/snl settings\` sets defaults`,
  ],
  [
    t`**Build a board** before the first roll`,
    t`\`/snl generate\` makes one for you`,
    t`\`/snl remove\` takes a jump off`,
    t`\`/snl note\` puts a task on a square`,
    t`\`/snl import\`, \`/snl export\` as a sheet`,
    t`\`/snl boards\` keeps the server's own`,
  ],
  [formatSubtext(t`I store players' ids, names, games and scores. \`/snl forget\` removes yours.`)],
);

export const helpCommand = defineCommand({
  name: "help",
  description: t`Learn how to play`,
  options: {},
  availability: "everywhere",
  run: () => createEphemeralReply(HELP),
});
