import { destination, pino } from "pino";
import type { Logger } from "../support/log.ts";

const LEVELS = ["debug", "info", "warn", "error", "silent"];

/** JSON lines on standard error. */
export function defaultLog(name: string): Logger {
  const level = process.env["ESPALIER_LOG_LEVEL"] || "info";
  if (!LEVELS.includes(level)) throw new Error(`ESPALIER_LOG_LEVEL is "${level}"; use one of ${LEVELS.join(", ")}`);
  const options = { level, base: { name }, timestamp: pino.stdTimeFunctions.isoTime };
  return pino(
    { ...options, formatters: { level: (label) => ({ level: label }) } },
    destination({ dest: 2, sync: true }),
  );
}
