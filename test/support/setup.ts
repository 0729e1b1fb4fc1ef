import * as fc from "fast-check";
import { afterAll } from "vitest";
import { stopPostgres } from "./postgres.js";

fc.configureGlobal({ seed: Number(process.env.SNL_TEST_SEED ?? 1) });
afterAll(stopPostgres);
