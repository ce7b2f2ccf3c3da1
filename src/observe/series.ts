import { Counter, Gauge, type Registry } from "prom-client";

/** Label values in the order of their names, and then the number. */
export type Row = readonly [...labels: string[], value: number];

/** A metric that is read off the live state at each scrape, so that a series goes when its subject does. */
export function series(
  registry: Registry,
  name: string,
  help: string,
  labelNames: string[],
  rows: () => Iterable<Row>,
): void {
  const metric: Counter | Gauge = new (name.endsWith("_total") ? Counter : Gauge)({
    name,
    help,
    labelNames,
    registers: [registry],
    collect() {
      metric.reset();
      for (const row of rows()) metric.labels(...(row.slice(0, -1) as string[])).inc(row.at(-1) as number);
    },
  });
}
