import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The directory that contains `initdb` and `pg_ctl`. If it is unset, tests that need PostgreSQL are skipped. */
export const POSTGRES_BIN = process.env.SNL_TEST_POSTGRES_BIN;
export const POSTGRES_PASSWORD = "pa55word-of-the-store";

/** Spawn options for an unprivileged user, because PostgreSQL and PgBouncer do not run as root. */
export const NON_ROOT_SPAWN_OPTIONS = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {};

export async function findFreePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/** A temporary PostgreSQL server on loopback, which can be stopped and suspended. */
export class Postgres {
  readonly directory = mkdtempSync(join(tmpdir(), "snl-postgres-"));
  readonly #dataDirectory = join(this.directory, "data");
  port = 0;
  #databaseCount = 0;

  static async create(): Promise<Postgres> {
    const server = new Postgres();
    server.port = await findFreePort();

    chmodSync(server.directory, 0o777);
    server.#runProgram(
      "initdb",
      "--pgdata",
      server.#dataDirectory,
      "--username=snl",
      "--auth=trust",
      "--encoding=UTF8",
      "--locale=C",
      "--no-sync",
    );
    const certificateArguments = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=self-signed";
    execFileSync("openssl", `${certificateArguments} -keyout server.key -out server.crt`.split(" "), {
      cwd: server.#dataDirectory,
      stdio: "pipe",
      ...NON_ROOT_SPAWN_OPTIONS,
    });
    server.start();
    return server;
  }

  start(): void {
    const options = `-p ${this.port} -c listen_addresses=127.0.0.1 -c ssl=on -c unix_socket_directories=${this.directory}`;
    this.#runProgram(
      "pg_ctl",
      "start",
      "--wait",
      "--pgdata",
      this.#dataDirectory,
      "--log",
      join(this.directory, "log"),
      "-o",
      options,
    );
  }

  stop(): void {
    this.#runProgram("pg_ctl", "stop", "--wait", "--mode=immediate", "--pgdata", this.#dataDirectory);
  }

  signalAll(signal: "STOP" | "CONT"): void {
    const [postmaster = ""] = readFileSync(join(this.#dataDirectory, "postmaster.pid"), "utf8").split("\n");
    process.kill(Number(postmaster), `SIG${signal}`);
    execFileSync("pkill", [`-${signal}`, "-P", postmaster]);
  }

  /** Returns the CPU time of the postmaster and its current children. Linux only, where a clock tick is 10 ms. */
  cpuMs(): number {
    const [postmaster = ""] = readFileSync(join(this.#dataDirectory, "postmaster.pid"), "utf8").split("\n");
    const children = execFileSync("pgrep", ["-P", postmaster], { encoding: "utf8" }).trim().split("\n");
    const ticks = [postmaster, ...children].flatMap((pid) =>
      readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15),
    );
    return 10 * ticks.reduce((sum, count) => sum + Number(count), 0);
  }

  /** Creates an empty database, and returns its URL. */
  createDatabase(): string {
    const name = `snl${++this.#databaseCount}`;
    this.#runProgram("createdb", "--host=127.0.0.1", `--port=${this.port}`, "--username=snl", name);
    return `postgres://snl:${POSTGRES_PASSWORD}@127.0.0.1:${this.port}/${name}`;
  }

  dispose(): void {
    if (existsSync(join(this.#dataDirectory, "postmaster.pid"))) {
      this.signalAll("CONT");
      this.stop();
    }
    rmSync(this.directory, { recursive: true, force: true });
  }

  #runProgram(program: string, ...args: string[]): void {
    execFileSync(join(POSTGRES_BIN!, program), args, { cwd: this.directory, stdio: "pipe", ...NON_ROOT_SPAWN_OPTIONS });
  }
}
