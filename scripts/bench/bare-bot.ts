// The floor: a minimal discord.js bot that replies with fixed text.
import { Client, Events } from "discord.js";

const client = new Client({ intents: [], rest: { api: process.env.DISCORD_API_URL! } });

client.on(Events.InteractionCreate, (interaction) => {
  if (interaction.isRepliable()) interaction.reply("Player 1 -> 4").catch(console.error);
});
// The harness waits for this line.
client.once(Events.ClientReady, () => console.log("Registered /snl"));
await client.login(process.env.DISCORD_TOKEN);
