// The baseline: what a user would write with discord.js and keyv. A roll reads the game, moves, stores it and replies
// with an emoji board.
import { randomInt } from "node:crypto";
import KeyvSqlite from "@keyv/sqlite";
import { Client, Events, type Interaction } from "discord.js";
import Keyv from "keyv";
import { CLASSIC } from "../../src/boards/built-in.js";

interface PlainGame {
  jumps: Record<number, number>;
  players: { id: string; position: number }[];
  turn: number;
}

const TOKENS = ["🔴", "🔵", "🟢", "🟡"];
const games = new Keyv<PlainGame>({ store: new KeyvSqlite({ uri: "sqlite://plain.sqlite", wal: true }) });
const client = new Client({ intents: [], rest: { api: process.env.DISCORD_API_URL! } });

function renderBoard({ jumps, players }: PlainGame): string {
  const renderSquare = (square: number): string =>
    TOKENS[players.findIndex(({ position }) => position === square)] ??
    (jumps[square] === undefined ? "⬜" : jumps[square] < square ? "🐍" : "🪜");
  const rows = Array.from({ length: 10 }, (_, row) => {
    const squares = Array.from({ length: 10 }, (_, column) => renderSquare(10 * row + column + 1));
    return (row % 2 ? squares.reverse() : squares).join("");
  });
  return rows.reverse().join("\n");
}

/** A winner starts again from 0, so that the game never ends. */
function playTurn(game: PlainGame): string {
  const player = game.players[game.turn]!;
  const target = player.position + randomInt(1, 7);
  if (target <= 100) player.position = (game.jumps[target] ?? target) % 100;
  const line = `Player ${game.turn + 1} -> ${player.position}`;
  game.turn = (game.turn + 1) % game.players.length;
  return line;
}

async function handleInteraction(interaction: Interaction): Promise<void> {
  if (!interaction.isChatInputCommand()) return;
  const game = (await games.get(interaction.channelId)) ?? {
    jumps: Object.fromEntries(CLASSIC.jumps),
    players: [],
    turn: 0,
  };
  const isRoll = interaction.options.getSubcommand() === "roll";
  if (!isRoll) game.players.push({ id: interaction.user.id, position: 0 });
  const line = isRoll ? playTurn(game) : "Joined";
  await games.set(interaction.channelId, game);
  await interaction.reply(`${line}\n${renderBoard(game)}\n<@${game.players[game.turn]!.id}>, your roll!`);
}

client.on(Events.InteractionCreate, (interaction) => void handleInteraction(interaction));
// The harness waits for this line.
client.once(Events.ClientReady, () => console.log("Registered /snl"));
await client.login(process.env.DISCORD_TOKEN);
