import { InvalidArgumentError, Option } from "commander";
import { Selector } from "../api/selector.ts";
import type { RoleKey } from "../fleet/enrolment/remote-objects.ts";

const SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** A flag whose value is parsed into seconds. */
export function duration(flags: string, description: string, fallback: string, least: string, most: string): Option {
  const parse = (text: string) => {
    const seconds = secondsIn(text);
    if (seconds >= secondsIn(least) && seconds <= secondsIn(most)) return seconds;
    throw new InvalidArgumentError(`Give a duration from ${least} to ${most}, in s, m, h or d.`);
  };
  return new Option(flags, description).argParser(parse).default(secondsIn(fallback), fallback);
}

/** Of `90d` or `1h30m`. Anything else has none. */
function secondsIn(text: string): number {
  const parts = /^(\d+[smhd])+$/.test(text) ? [...text.matchAll(/(\d+)(\D)/g)] : [];
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (SECONDS[unit] ?? 0), 0);
}

export function repeatable<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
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

export function parseRole(text: string): RoleKey {
  const [, namespace, name] = /^([^/]+)\/([^/]+)$/.exec(text) ?? [];
  if (namespace && name) return { namespace: parseNamespace(namespace), name };
  throw new InvalidArgumentError("Write NAMESPACE/NAME, or use --cluster-role.");
}

export function parseLabel(text: string): [string, string] {
  const [, key = "", value = ""] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  if (key.startsWith("espalier.dev/")) throw new InvalidArgumentError("Labels under espalier.dev/ are reserved.");
  try {
    new Selector({ matchLabels: { [key]: value } });
    return [key, value];
  } catch {
    throw new InvalidArgumentError("Write one Kubernetes label as KEY=VALUE.");
  }
}
