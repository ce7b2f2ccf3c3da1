import type { Step, Task } from "./task.ts";

export function drawSteps(steps: readonly Step[]): string {
  const ids = new Map<Task, string>(steps.map((step, index) => [step, `t${index}`]));
  const lines = ["flowchart TD"];
  for (const step of steps) {
    lines.push(`  ${ids.get(step)}["${escapeLabel(step.name)}"]${step.options.skip ? ":::skipped" : ""}`);
    for (const task of new Set(Object.values(step.options.after ?? {}))) {
      lines.push(`  ${ids.get(task)} --> ${ids.get(step)}`);
    }
  }
  if (steps.some((step) => step.options.skip)) lines.push("  classDef skipped stroke-dasharray: 4 4");
  return `${lines.join("\n")}\n`;
}

/** Mermaid reads `#34;` as the character of that number. */
function escapeLabel(name: string): string {
  return name.replaceAll(/[^\p{L}\p{N} .,/-]/gu, (character) => `#${character.codePointAt(0)};`);
}
