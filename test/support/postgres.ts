import { Postgres } from "../fake-discord/postgres.js";

let server;

/** Returns the current test file's PostgreSQL server, which is started on first use. */
export const getPostgres = () => (server ??= Postgres.create());

export async function stopPostgres() {
  const startedServer = server;
  server = undefined;
  (await startedServer)?.dispose();
}
