import { z } from "zod";

const MOST_ERRORS = 20;

const Message = z.object({
  "@message": z.string(),
  type: z.string(),
  changes: z.object({ add: z.number(), change: z.number(), remove: z.number(), operation: z.string() }).optional(),
  diagnostic: z
    .object({
      severity: z.string(),
      summary: z.string(),
      detail: z.string().optional(),
      address: z.string().optional(),
    })
    .optional(),
});

/** Reads the lines that `-json` prints. Of a diagnostic it keeps no snippet, as those show the values of variables. */
export class RunOutput {
  readonly errors: string[] = [];
  readonly #onProgress: (percent: number, description: string) => unknown;
  #planned = 0;
  #done = 0;

  constructor(onProgress: (percent: number, description: string) => unknown) {
    this.#onProgress = onProgress;
  }

  readonly read = (line: string): void => {
    const message = Message.safeParse(parseLine(line)).data;
    if (!message) return;
    const { type, changes, diagnostic } = message;
    if (changes?.operation === "plan") this.#planned = changes.add + changes.change + changes.remove;
    if (diagnostic?.severity === "error" && this.errors.length < MOST_ERRORS) {
      this.errors.push([diagnostic.address, diagnostic.summary, diagnostic.detail].filter(Boolean).join(": "));
    }
    // Data sources are read before the plan is known.
    if (this.#planned === 0 || (type !== "apply_start" && type !== "apply_complete")) return;
    if (type === "apply_complete") this.#done++;
    this.#onProgress((100 * this.#done) / this.#planned, message["@message"].replace(/ \[id=.*\]$/, ""));
  };
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
