import { randomUUID } from "node:crypto";
import type { Server } from "node:http";
import { type WebSocket, WebSocketServer } from "ws";

const PRIVILEGED_INTENTS = (1 << 1) | (1 << 8) | (1 << 15);

interface Session {
  id: string;
  socket: WebSocket;
  shard: number;
  shardCount: number;
  sequence: number;
  /** Frames dispatched while the socket was closed, which are replayed on resume. */
  missedFrames: string[];
}

interface HandshakeData {
  token: string;
  intents: number;
  shard?: [number, number];
  session_id?: string;
}

/** A fake Discord gateway: JSON encoding, with sharding and resume, without compression. */
export class Gateway {
  identifyCount = 0;
  resumeCount = 0;
  /** If true, every new connection is terminated immediately. */
  isDown = false;
  /** The only bot token that the gateway accepts. */
  token: string;
  readonly #server: WebSocketServer;
  readonly #createReadyData: () => object;
  #sessions: Session[] = [];

  constructor(server: Server, token: string, createReadyData: () => object) {
    this.token = token;
    this.#createReadyData = createReadyData;
    this.#server = new WebSocketServer({ server }).on("connection", (socket) => {
      if (this.isDown) return socket.terminate();
      // A killed bot resets the connection.
      socket.on("error", () => {});
      socket.on("message", (raw: Buffer) => this.#handleFrame(socket, JSON.parse(raw.toString())));
      socket.send(JSON.stringify({ op: 10, d: { heartbeat_interval: 41_250 } }));
    });
  }

  /** Sends an event to the shard that serves `guildId`, or to shard 0 if `guildId` is undefined. */
  dispatch(type: string, data: unknown, guildId?: string): void {
    const session = this.#sessions.findLast(
      ({ shard, shardCount }) => Number((BigInt(guildId ?? 0) >> 22n) % BigInt(shardCount)) === shard,
    );
    if (!session) throw new Error(`No shard is connected for guild ${guildId}`);
    this.#sendEvent(session, type, data);
  }

  sendRawFrame(frame: string): void {
    for (const socket of this.#server.clients) socket.send(frame);
  }

  /** Closes every connection with `code`, or terminates it if `code` is undefined. */
  closeConnections(code?: number): void {
    for (const socket of this.#server.clients) {
      if (code) socket.close(code);
      else socket.terminate();
    }
  }

  #sendEvent(session: Session, t: string, d: unknown): void {
    const frame = JSON.stringify({ op: 0, t, s: ++session.sequence, d });
    if (session.socket.readyState === session.socket.OPEN) session.socket.send(frame);
    else session.missedFrames.push(frame);
  }

  #handleFrame(socket: WebSocket, { op, d }: { op: number; d: HandshakeData }): void {
    if (op === 1) socket.send(JSON.stringify({ op: 11 }));
    if (op === 2) this.identifyCount++;
    if (op !== 2 && op !== 6) return;
    if (d.token !== this.token) return socket.close(4004, "Authentication failed");

    if (op === 6) {
      const session = this.#sessions.find(({ id }) => id === d.session_id);
      if (!session) return socket.send(JSON.stringify({ op: 9, d: false }));
      session.socket = socket;
      for (const frame of session.missedFrames.splice(0)) socket.send(frame);
      this.resumeCount++;
      return this.#sendEvent(session, "RESUMED", {});
    }

    if (d.intents & PRIVILEGED_INTENTS) return socket.close(4014, "Disallowed intent(s)");
    const [shard, shardCount] = d.shard ?? [0, 1];
    const session = { id: randomUUID(), socket, shard, shardCount, sequence: 0, missedFrames: [] };
    this.#sessions = [
      ...this.#sessions.filter((other) => other.shard !== shard || other.shardCount !== shardCount),
      session,
    ];
    this.#sendEvent(session, "READY", {
      ...this.#createReadyData(),
      session_id: session.id,
      shard: [shard, shardCount],
    });
  }
}
