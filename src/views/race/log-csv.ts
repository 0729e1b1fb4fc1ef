import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { formatCsvRows } from "../../boards/formats/export.js";
import type { Attachment } from "../../interactions/reply.js";
import type { EventLogEntry } from "../../match/mode.js";
import type { RaceEntry } from "../../match/race/events.js";
import { getMessageUrl } from "./claim-card.js";

const HEADER = ["time (UTC)", "event", "by", "by id", "seat", "name", "roll", "from", "to", "text", "task", "link"];

interface Row {
  event?: string;
  seat?: number;
  roll?: number;
  from?: number;
  to?: number;
  text?: string;
}

const UNDONE_EVENT_NAMES = {
  raceRolled: "a roll",
  moved: "a move",
  claimed: "a claim",
  claimReviewed: "a verdict",
  taskSkipped: "a skip",
};

/** The file's event names and option names are documented, and so are independent of the stored ones. */
function toCsvRow(entry: RaceEntry): Row | undefined {
  switch (entry.kind) {
    case "raceOpened":
    case "settingsUpdated": {
      const {
        cooldownHours: every,
        taskMode: tasks,
        durationDays: days,
        rerollLimit: rerolls,
        skipLimit: skips,
      } = entry.settings;
      const options = Object.entries({ every, tasks, days, rerolls, skips }).filter(([, value]) => value !== undefined);
      return {
        event: entry.kind === "raceOpened" ? "opened" : "configured",
        text: options.map((option) => option.join(":")).join(" "),
      };
    }
    case "boardEdited":
      if (entry.removedNote) return { event: "removed a note", to: entry.square, text: entry.removedNote };
      return entry.square
        ? { event: "changed a note", to: entry.square, text: entry.note }
        : { event: "changed the board" };
    case "seated":
      return { event: "joined", seat: entry.seatId };
    case "seatReassigned":
      return { event: "changed the team", seat: entry.seatId };
    case "kickUndone":
      return { event: "undid a kick", text: entry.user.id };
    case "boardSaved":
      return { event: "saved the board" };
    case "left":
    case "kicked":
      return { seat: entry.seatId, text: entry.seatId ? undefined : entry.user.id };
    case "raceRolled": {
      const { player, value, from, landed, to } = entry.roll;
      return {
        event: entry.isReroll ? "rerolled" : "rolled",
        seat: player,
        roll: value,
        from,
        to,
        text: to === landed ? undefined : `${to < landed ? "snake" : "ladder"} from ${landed}`,
      };
    }
    case "moved":
      return { seat: entry.seatId, from: entry.previousState.position, to: entry.to };
    case "claimed": {
      const event = `${entry.isApproved ? "done" : "claimed"}${entry.hasProof ? " with proof" : ""}`;
      return { event, seat: entry.seatId, to: entry.previousState.position, text: entry.text };
    }
    case "claimReviewed":
      return {
        event: entry.isApproved ? "approved" : "rejected",
        seat: entry.seatId,
        to: entry.previousState.position,
        text: entry.text,
      };
    case "undone":
      return { seat: entry.seatId, to: entry.previousState.position, text: UNDONE_EVENT_NAMES[entry.undoneEventKind] };
    case "optionsUpdated":
      return { event: "restyled" };
    case "seatsCleared":
      return { event: "cleared" };
    case "userErased":
      return { event: "forgotten" };
    case "taskSkipped":
      return { event: "skipped", seat: entry.seatId, to: entry.previousState.position };
    case "seatFinished":
      return { event: "finished", seat: entry.seatId, text: `place ${entry.rank}` };
    case "feedChanged":
      return { event: entry.channelId ? "set the feed" : "removed the feed", text: entry.channelId };
    case "claimPosted":
    case "feedUpdated":
      return undefined;
    case "started":
    case "paused":
    case "resumed":
    case "ended":
      return {};
    default:
      return entry satisfies never;
  }
}

/** Resolves to a race's log as CSV, in chunks of whole rows. It reads the log twice, as a claim's link comes later. */
export async function formatRaceLogCsv(
  guildId: string,
  readParts: () => AsyncIterable<readonly EventLogEntry[]>,
): Promise<Buffer[]> {
  const links = new Map<number | undefined, string>();
  for await (const entries of readParts()) {
    for (const entry of entries)
      if (entry.kind === "claimPosted" && entry.messageId)
        links.set(entry.claimIndex, getMessageUrl(guildId, entry.channelId, entry.messageId));
  }
  const names = new Map<number | undefined, string>();
  const chunks: Buffer[] = [];
  let eventIndex = -1;
  for await (const entries of readParts()) {
    const rows = (entries as readonly RaceEntry[]).flatMap((entry) => {
      eventIndex++;
      if ("holder" in entry) names.set(entry.seatId, "name" in entry.holder ? entry.holder.name : "");
      const row = toCsvRow(entry);
      if (!row) return [];
      const { event = entry.kind, seat, roll, from, to, text } = row;
      const link = links.get(
        entry.kind === "claimReviewed" ? entry.previousState.progress.claim?.eventIndex : eventIndex,
      );
      const { timestamp, actor } = entry;
      return [
        [
          new Date(timestamp),
          event,
          actor.name,
          actor.id,
          seat,
          names.get(seat),
          roll,
          from,
          to,
          text,
          "task" in entry ? entry.task : undefined,
          link,
        ],
      ];
    });
    chunks.push(Buffer.from(formatCsvRows(rows)));
  }
  return chunks;
}

/** One CSV file if that fits in `maxBytes`; otherwise as many gzipped ones as it takes, each with the header. */
export async function createLogAttachments(chunks: readonly Buffer[], maxBytes: number): Promise<Attachment[]> {
  // The byte-order mark makes Excel read it as UTF-8.
  const joinChunks = (subset: readonly Buffer[]): Buffer =>
    Buffer.concat([Buffer.from(`\ufeff${HEADER.join()}\n`), ...subset]);
  const compressParts = async (subset: readonly Buffer[]): Promise<Buffer[]> => {
    const compressed = await promisify(gzip)(joinChunks(subset));
    if (compressed.length <= maxBytes || subset.length === 1) return [compressed];
    const middle = subset.length >> 1;
    return [...(await compressParts(subset.slice(0, middle))), ...(await compressParts(subset.slice(middle)))];
  };
  const data = joinChunks(chunks);
  if (data.length <= maxBytes) return [{ name: "race-log.csv", type: "text/csv", data }];
  return (await compressParts(chunks)).map((data, index, { length }) => ({
    name: length > 1 ? `race-log-${index + 1}-of-${length}.csv.gz` : "race-log.csv.gz",
    type: "application/gzip",
    data,
  }));
}
