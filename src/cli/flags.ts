import { type Command, InvalidArgumentError, Option } from "commander";

const SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

export interface ConnectionFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
}

/** An empty value, as from an unset variable, is refused: it would lead to whichever cluster is the current one. */
export function withConnectionFlags(command: Command, contextFlag = "--context"): Command {
  return command
    .option("--kubeconfig <file>", "default: as kubectl, and then the Pod's service account", parseText)
    .option(`${contextFlag} <name>`, "the context to connect to (default: the current one)", parseText);
}

export interface FileFlags {
  readonly filename: string[];
  readonly recursive?: boolean;
}

export function withFileFlags(command: Command): Command {
  return command
    .requiredOption(
      "-f, --filename <path>",
      "a file, a folder or - for standard input; repeatable",
      repeatable(parseText),
    )
    .option("-R, --recursive", "also read the folders inside a folder");
}

/** A flag whose value is parsed into seconds. */
export function duration(flags: string, description: string, fallback: string, least: string, most: string): Option {
  return new Option(flags, description).argParser(secondsBetween(least, most)).default(secondsIn(fallback), fallback);
}

export function secondsBetween(least: string, most: string): (text: string) => number {
  return (text) => {
    const seconds = secondsIn(text);
    if (seconds >= secondsIn(least) && seconds <= secondsIn(most)) return seconds;
    throw new InvalidArgumentError(`Give a duration from ${least} to ${most}, in s, m, h or d.`);
  };
}

/** Of `90d` or `1h30m`. Anything else has none. */
function secondsIn(text: string): number {
  const parts = /^(\d+[smhd])+$/.test(text) ? [...text.matchAll(/(\d+)(\D)/g)] : [];
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (SECONDS[unit] ?? 0), 0);
}

export function repeatable<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

/** Repeatable, and each value may be several with commas between. */
export function listOf<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, ...text.split(",").map((item) => parse(item.trim()))];
}

export function oneOf<T extends string>(choices: readonly T[]): (text: string) => T {
  return (text) => {
    const choice = choices.find((one) => one === text);
    if (choice !== undefined) return choice;
    throw new InvalidArgumentError(`Choose from ${choices.join(", ")}.`);
  };
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const count = Number(text);
    if (/^\d+$/.test(text) && count >= least && count <= most) return count;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function parseText(text: string): string {
  if (text !== "") return text;
  throw new InvalidArgumentError("It is empty.");
}

export function parseName(text: string): string {
  if (text.length <= 63 && text.split(".").every(isDnsLabel)) return text;
  throw new InvalidArgumentError("Use up to 63 lower-case letters, digits, dashes and dots.");
}

export function parseNamespace(text: string): string {
  if (isDnsLabel(text)) return text;
  throw new InvalidArgumentError("Use up to 63 lower-case letters, digits and dashes.");
}

function isDnsLabel(text: string): boolean {
  return /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(text);
}
