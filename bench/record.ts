import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { drawChart } from "./chart.ts";
import { formatReport } from "./report.ts";
import type { Bar, Report } from "./workload.ts";

const PAGE = "docs/performance.md";
const CHART = "docs/performance.svg";
/** The chart's ratios, so that one workload can be recorded without the others. */
const RATIOS = "bench/ratios.json";

/** Throws unless the page has a place for each of these workloads, so that no long run is lost for want of one. */
export async function checkPage(root: string, workloads: readonly string[]): Promise<void> {
  const page = await readFile(join(root, PAGE), "utf8");
  for (const name of [...workloads, "chart"]) replaceSection(page, name, "");
}

/** Replaces one workload's tables in the page, and redraws the chart. `setting` says how the figures were taken. */
export async function record(root: string, workload: string, setting: string, report: Report): Promise<void> {
  let page = await readFile(join(root, PAGE), "utf8");
  page = replaceSection(page, workload, `${setting}\n\n${formatReport(report)}`);

  const bars = report.targets.flatMap(({ bar }) => bar ?? []);
  if (bars.length > 0) {
    const recorded = JSON.parse(await readFile(join(root, RATIOS), "utf8")) as Record<string, Bar[]>;
    const ratios = { ...recorded, [workload]: bars };
    await writeFile(join(root, RATIOS), `${JSON.stringify(ratios, undefined, 2)}\n`);
    await writeFile(join(root, CHART), drawChart(ratios));
    page = replaceSection(
      page,
      "chart",
      "![The ratios to rivals in the first six workloads, as bars](performance.svg)",
    );
  }
  await writeFile(join(root, PAGE), page);
}

function replaceSection(page: string, name: string, content: string): string {
  const [open, close] = [`<!-- recorded: ${name} -->`, `<!-- end: ${name} -->`];
  const [start, end] = [page.indexOf(open), page.indexOf(close)];
  if (start < 0 || end < start) throw new Error(`${PAGE} needs the lines ${open} and ${close}, in that order`);
  return `${page.slice(0, start)}${open}\n\n${content}\n\n${page.slice(end)}`;
}
