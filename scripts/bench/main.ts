// Usage: npm run bench [-- SECTION...]
import { cpus } from "node:os";
import { benchmarkLimitedBandwidth } from "./bandwidth.js";
import { benchmarkFairness } from "./fairness.js";
import { benchmarkIdleMemory, benchmarkProofMemory, runSoakTest } from "./memory.js";
import { benchmarkLongRecap, benchmarkPictureRolls } from "./pictures.js";
import { benchmarkBoardEditing, benchmarkRequests } from "./requests.js";
import {
  benchmarkPostgresRolls,
  benchmarkRaceRolls,
  benchmarkStartup,
  benchmarkSteadyLoad,
  benchmarkStoreSize,
  benchmarkTextRolls,
  benchmarkVariedRolls,
} from "./rolls.js";
import { benchmarkCli, benchmarkTerminalSession } from "./terminal.js";

const SECTIONS = {
  rolls: benchmarkTextRolls,
  startup: benchmarkStartup,
  varied: benchmarkVariedRolls,
  postgres: benchmarkPostgresRolls,
  race: benchmarkRaceRolls,
  pictures: benchmarkPictureRolls,
  uplink: benchmarkLimitedBandwidth,
  recap: benchmarkLongRecap,
  fairness: benchmarkFairness,
  load: benchmarkSteadyLoad,
  store: benchmarkStoreSize,
  requests: benchmarkRequests,
  workshop: benchmarkBoardEditing,
  cli: benchmarkCli,
  play: benchmarkTerminalSession,
  proofs: benchmarkProofMemory,
  idle: benchmarkIdleMemory,
  soak: runSoakTest,
};

const requestedSections = process.argv.slice(2);
const unknownSection = requestedSections.find((name) => !(name in SECTIONS));
if (unknownSection)
  throw new Error(`Unknown section "${unknownSection}". Expected one of: ${Object.keys(SECTIONS).join(", ")}`);

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const [name, runBenchmark] of Object.entries(SECTIONS)) {
  if (requestedSections.length > 0 && !requestedSections.includes(name)) continue;
  console.log(name);
  await runBenchmark();
}
