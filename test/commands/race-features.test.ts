import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { BLUE, PNG, RED, rollAfterDelay, startRace, withRoles } from "../support/races.js";
import { ASHA, BEN, CLEO, HOUR_MS, MOD, OWNER, openMatch, TestChannel } from "../support/test-channel.js";

const FEED_ID = "900000000000000001";
const STAFF = { id: "700000000000000009", name: "Staff" };

async function confirmButton(channel, user, message, label) {
  const question = await channel.pressButton(user, message, label);
  expect(question.labels).toEqual(["Confirm"]);
  return channel.pressButton(user, question, "Confirm");
}

describe("rerolls and skips", () => {
  test("a reroll replaces the roll in its period, with its extra roll, and undo refunds it", async () => {
    const channel = new TestChannel();
    await startRace([ASHA], { rerolls: 1, every: 1 }, "size,20\nagain,yes\nsides,3\nfrom,to,note\n3,,Sing", channel);
    const rolled = await channel.rollDice(ASHA, 3);
    channel.environment.scriptedRolls.push(2);
    expect((await confirmButton(channel, ASHA, rolled, "Reroll (1 left)")).results).toEqual(["Player 1 -> 2"]);
    await channel.expectUserError(() => rollAfterDelay(channel, ASHA, 1), /this period's roll/);
    expect((await channel.runCommand(MOD, "race undo", { seat: 1 })).labels).toContain("Reroll (1 left)");
  });

  test("teammates who confirm at once use one skip", async () => {
    const [asha, ben] = [withRoles(ASHA, RED), withRoles(BEN, RED)];
    const channel = await startRace([RED, BLUE], { skips: 2 });
    const rolled = await channel.rollDice(asha, 3);
    const questions = await Promise.all([asha, ben].map((user) => channel.pressButton(user, rolled, "Skip (2 left)")));
    const replies = await Promise.all(
      [asha, ben].map((user, index) => channel.pressButton(user, questions[index], "Confirm")),
    );
    expect(replies.filter(({ text }) => text.includes("used a skip"))).toHaveLength(1);
    expect((await rollAfterDelay(channel, ben, 2)).labels).toContain("Skip (1 left)");
    expect((await channel.pressButton(asha, questions[0], "Confirm")).text).toMatch(/changed since.*task on 5/);
  });

  test("neither is offered on a stop or with a claim waiting, and a reroll needs the seat's own roll", async () => {
    const channel = await startRace(
      [ASHA, BEN],
      { rerolls: 1, skips: 1 },
      "size,20\nsquare,task,stop\n3,Sing,\n5,Bow,yes",
    );
    const rolled = await channel.rollDice(ASHA, 3);
    await channel.runCommand(ASHA, "race done");
    await channel.expectUserError(() => channel.pressButton(ASHA, rolled, "Skip (1 left)"), /waiting for a moderator/);
    expect((await channel.rollDice(BEN, 6)).labels).toEqual(["Done", "Roll", "Picture"]);
    await channel.expectUserError(() => channel.pressButton(BEN, rolled, "Reroll (1 left)"), /has to be done/);
    expect((await channel.runCommand(MOD, "race move", { seat: 2, square: 3 })).labels).toEqual([
      "Done",
      "Roll",
      "Skip (1 left)",
      "Picture",
    ]);
  });

  test("a reroll that cannot move leaves the seat on its earlier square, with no task", async () => {
    const channel = await startRace([ASHA], { rerolls: 1 }, "size,20\nsquare,task\n17,Sing\n18,Bow");
    await channel.runCommand(MOD, "race move", { seat: 1, square: 17 });
    await channel.runCommand(MOD, "race done", { seat: 1 });
    const rolled = await channel.rollDice(ASHA, 1);
    channel.environment.scriptedRolls.push(6);
    expect((await confirmButton(channel, ASHA, rolled, "Reroll (1 left)")).text).toMatch(
      /Player 1 -> 17\n.*\*\*Roll\*\*/,
    );
  });
});

describe("reading the race", () => {
  test("Tasks lists every square in pages, from the caller's own", async () => {
    const rows = Array.from(
      { length: 40 },
      (_, index) => `${index + 1},${index === 8 ? "*".repeat(300) : `Hop ${index + 1}`},${index === 29 ? 2 : ""}`,
    );
    const channel = await startRace([ASHA], {}, `square,task,to\n${rows.join("\n")}`);
    await channel.rollDice(ASHA, 4);
    let page = await channel.pressButton(ASHA, await channel.runCommand(ASHA, "board"), "Tasks");
    expect(page).toMatchObject({
      isEphemeral: true,
      text: expect.stringMatching(/^.*\n\*\*4\*\* “Hop 4” ← \*\*you are here/),
    });
    page = await channel.pressButton(ASHA, page, "Previous");
    let text = page.text;
    while (page.labels.includes("Next")) text += `\n${(page = await channel.pressButton(ASHA, page, "Next")).text}`;
    expect(text.match(/(?<=^\*\*)\d+/gm).map(Number)).toEqual(rows.map((_, index) => index + 1));
    expect(text).toContain("**30** 🐍 down to 2");
  });

  test("the board says what each seat is doing, and since when", async () => {
    const channel = await startRace([ASHA, BEN, CLEO]);
    const startedAt = channel.environment.now / 1000;
    channel.advanceClock(HOUR_MS);
    await channel.rollDice(ASHA, 5);
    await channel.rollDice(BEN, 3);
    channel.advanceClock(HOUR_MS);
    await channel.runCommand(ASHA, "race done");
    expect((await channel.runCommand(MOD, "board")).text).toContain(
      [
        `1st 🔴 Asha (1) · on **5**\n-# awaits review, claimed <t:${startedAt + 7200}:R>`,
        `2nd 🔷 Ben (2) · on **3**\n-# working on a task, since <t:${startedAt + 3600}:R>`,
        `3rd ⭐ Cleo (3) · on **0**\n-# may roll, since <t:${startedAt}:R>`,
      ].join("\n"),
    );
  });

  test("a rejection is repeated by the seat's next Roll, Done and board, until it is erased", async () => {
    const channel = await startRace();
    const rolled = await channel.rollDice(ASHA, 3);
    const verdict = await channel.submitModal(
      MOD,
      await channel.pressButton(MOD, await channel.runCommand(ASHA, "race done"), "Reject"),
      "Blurry",
    );
    expect(verdict.edit).toMatchObject({
      mode: "update",
      labels: [],
      text: expect.stringMatching(/Sing[^]*\*\*Rejected\*\* by Mod[^]*Blurry/),
    });
    const replies = [
      await channel.sendCommand(ASHA, "roll"),
      await channel.pressButton(ASHA, rolled, "Done"),
      await channel.sendCommand(ASHA, "board"),
    ];
    for (const { text } of replies) expect(text).toContain("rejected: “Blurry”");
    await channel.runCommand(MOD, "forget");
    expect(await channel.environment.dumpStore()).not.toContain("Blurry");
  });

  test("the log has each claim's task, and a row for each finish", async () => {
    const channel = await startRace([ASHA], { tasks: "trust" });
    await channel.runCommand(MOD, "race move", { seat: 1, square: 18 });
    await channel.rollDice(ASHA, 2);
    await channel.runCommand(ASHA, "race done");
    const rows = parse(Buffer.from((await channel.sendCommand(MOD, "race log")).files[0].data), {
      bom: true,
      columns: true,
    });
    expect(rows.slice(-2)).toMatchObject([
      { event: "done", task: "Bow" },
      { event: "finished", name: "Asha", text: "place 1" },
    ]);
  });
});

describe("a feed", () => {
  async function startRaceWithFeed(options = {}) {
    const channel = new TestChannel();
    await channel.runCommand(OWNER, "settings", { staff: `${STAFF.id} ${STAFF.name}` });
    await startRace([ASHA, BEN], { feed: FEED_ID, ...options }, undefined, channel);
    const feed = Object.assign(channel.createSibling(FEED_ID), { isFeed: true });
    const readFeed = () => channel.environment.posts.filter(({ channelId }) => channelId === FEED_ID).slice(1);
    const countButtons = () => readFeed().map(({ buttons = [] }) => buttons.length);
    await channel.rollDice(ASHA, 3);
    return { channel, feed, readFeed, countButtons, thread: channel.createThread("2") };
  }

  test("has buttons on exactly the open claims, through additions, verdicts, undo and the end", async () => {
    const { channel, feed, thread, readFeed, countButtons } = await startRaceWithFeed();
    await thread.runCommand(ASHA, "race done", { proof: PNG, proof2: PNG });
    expect(readFeed()).toMatchObject([
      { text: expect.stringMatching(/Sing[^]*<#2>/), mentionedRoleIds: [STAFF.id], files: [] },
    ]);
    await thread.runCommand(ASHA, "race done", { text: "Did it" });
    expect(countButtons()).toEqual([0, 2]);

    const staff = withRoles(CLEO, STAFF);
    expect(await feed.pressButton(staff, readFeed()[1], "Approve")).toMatchObject({
      channelId: "2",
      ping: ASHA.id,
      edit: { labels: [] },
    });
    expect([countButtons(), readFeed()[1].text]).toEqual([[0, 0], expect.stringContaining("**Approved** by Cleo")]);
    expect((await feed.runCommand(staff, "race undo", { seat: 1 })).labels).toEqual(["Picture"]);
    expect(countButtons()).toEqual([0, 2]);
    await channel.runCommand(MOD, "end");
    expect(countButtons()).toEqual([0, 0]);
  });

  test("announces its changes and the end in the race's channel, and links an addition to its own copy", async () => {
    const { channel, feed, thread, readFeed } = await startRaceWithFeed();
    const readRaceChannel = () => channel.environment.posts.filter(({ channelId }) => channelId === "1");
    await feed.runCommand(MOD, "race move", { seat: 1, square: 18 });
    expect(readRaceChannel()).toMatchObject([{ text: expect.stringMatching(/moved .*Asha.* from 3 to 18/) }]);
    await channel.runCommand(BEN, "leave");
    await channel.rollDice(ASHA, 2);
    await thread.runCommand(ASHA, "race done");
    await thread.runCommand(ASHA, "race done", { text: "Did it" });
    expect(readFeed()[1].text).toContain(`earlier claim: https://discord.com/channels/server/${FEED_ID}/`);
    await feed.pressButton(MOD, readFeed()[1], "Approve");
    expect(readRaceChannel()[1].text).toContain("The race is over");
  });

  test("is not needed for a race that ends in a thread to be announced in its channel", async () => {
    const channel = await startRace();
    await channel.createThread("2").runCommand(MOD, "end");
    expect(channel.environment.posts).toMatchObject([
      { channelId: "1", text: expect.stringContaining("ended the race") },
    ]);
  });

  async function claimLastSquare(options, claim) {
    const channel = await startRace([ASHA], { tasks: "trust", ...options });
    await channel.runCommand(MOD, "race move", { seat: 1, square: 18 });
    await channel.rollDice(ASHA, 2);
    const thread = Object.assign(channel.createThread("2"), { holdsDelivery: true });
    return { posts: channel.environment.posts, reply: await thread.runCommand(ASHA, "race done", claim) };
  }

  test("is the only other channel that gets the text of a claim in a thread", async () => {
    const { posts, reply } = await claimLastSquare({}, { text: "Did it" });
    await reply.afterDelivery({});
    expect(posts).toMatchObject([{ channelId: "1", text: expect.stringContaining("The race is over") }]);
    expect(posts[0].text).not.toContain("Did it");
  });

  test("gets no finish, and nor does the race's channel, from a claim that is rolled back", async () => {
    const { posts, reply } = await claimLastSquare({ feed: FEED_ID }, { proof: PNG });
    await reply.onDeliveryFailure(true);
    await reply.afterDelivery({});
    expect(posts.slice(1)).toEqual([]);
  });

  test("is not needed for a further claim to remove the buttons of the earlier one", async () => {
    const channel = await startRace();
    await channel.rollDice(ASHA, 3);
    channel.holdsDelivery = true;
    const first = await channel.runCommand(ASHA, "race done");
    await first.afterDelivery({ messageId: String(channel.environment.posts.push({ ...first })) });
    await (await channel.runCommand(ASHA, "race done")).afterDelivery({});
    expect(channel.environment.posts[0]).toMatchObject({
      buttons: [],
      text: expect.stringContaining("A newer message"),
    });
  });

  test("reopens a claim's own message when its verdict is undone", async () => {
    const { channel, feed, thread, readFeed } = await startRaceWithFeed();
    const { posts } = channel.environment;
    const claim = await Object.assign(thread, { holdsDelivery: true }).runCommand(ASHA, "race done");
    const original = { ...claim };
    await claim.afterDelivery({ messageId: String(posts.push(original)) });
    await feed.pressButton(MOD, readFeed()[0], "Approve");
    expect(original.buttons).toEqual([]);
    await feed.runCommand(MOD, "race undo", { seat: 1 });
    expect(original.buttons).toHaveLength(2);
  });

  test("under trust gets claims without buttons or a ping, and each finish", async () => {
    const { channel, thread, readFeed } = await startRaceWithFeed({ tasks: "trust" });
    await channel.runCommand(MOD, "race move", { seat: 2, square: 18 });
    await channel.rollDice(BEN, 2);
    await thread.runCommand(BEN, "race done");
    expect(readFeed()).toMatchObject([
      { buttons: [], mentionedRoleIds: undefined },
      { text: "🏁 🔷 **Ben** finished in **1st** place!" },
    ]);
  });

  test("that fails loses no claim, is reported by the queue, and catches up", async () => {
    const { channel, thread, countButtons } = await startRaceWithFeed();
    channel.environment.hiddenChannelIds.add(FEED_ID);
    await thread.runCommand(ASHA, "race done");
    expect((await channel.sendCommand(MOD, "race queue")).text).toMatch(/cannot update the feed[^]*1 claim is waiting/);
    channel.environment.hiddenChannelIds.clear();
    channel.environment.restart();
    await channel.sendCommand(MOD, "race queue");
    expect([countButtons(), (await channel.sendCommand(MOD, "race queue")).text]).toEqual([
      [2],
      expect.not.stringContaining("feed"),
    ]);
  });

  test("that is set in mid-race gets the waiting claims, and loses their buttons when it is removed", async () => {
    const channel = await startRace();
    await channel.rollDice(ASHA, 3);
    await channel.runCommand(ASHA, "race done");
    await channel.runCommand(MOD, "race set", { feed: FEED_ID });
    expect(channel.environment.posts[1].buttons).toHaveLength(2);
    await channel.runCommand(MOD, "race set", { nofeed: true });
    expect(channel.environment.posts[1].buttons).toEqual([]);
    expect((await channel.createSibling(FEED_ID).sendCommand(MOD, "race queue")).text).toContain("no race here");
  });

  test.each([
    [["2"], { channelId: "1" }],
    [["2", "1"], { channelId: FEED_ID, isFollowUp: true }],
  ])("with the channels %j hidden, a verdict is still announced", async (hiddenIds, expected) => {
    const { channel, feed, thread, readFeed } = await startRaceWithFeed();
    await thread.runCommand(ASHA, "race done");
    channel.environment.hiddenChannelIds = new Set(hiddenIds);
    expect(await feed.pressButton(MOD, readFeed()[0], "Approve")).toMatchObject({ ...expected, ping: ASHA.id });
  });

  test("serves one race, holds no other game, and gives a member no access to the race", async () => {
    const { channel, feed } = await startRaceWithFeed();
    const other = channel.createSibling("3");
    await other.expectUserError(() => other.sendCommand(MOD, "race open", { feed: FEED_ID }), /feed of another race/);
    await feed.expectUserError(() => feed.sendCommand(MOD, "new"), /feed of the race/);
    await feed.expectUserError(() => feed.sendCommand(BEN, "board"), /no game here/);
    await openMatch([BEN], {}, other);
    await channel.expectUserError(() => channel.sendCommand(MOD, "race set", { feed: "3" }), /game in progress/);
    await channel.runCommand(OWNER, "forget", { everything: true });
    expect(await channel.environment.dumpStore()).toBe("");
  });
});
