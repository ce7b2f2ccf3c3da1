import { expect, test } from "vitest";
import { TSC, start } from "../package/programs.ts";

// The files beside this one are never run. They are compiled against the built declarations.
test.each(["true", "false"])("types are inferred, and mistakes refused, with exact optionals %s", async (exact) => {
  const args = ["-p", "tsconfig.cases.json", "--exactOptionalPropertyTypes", exact];
  expect(await start(TSC, args, import.meta.dirname).ended).toMatchObject({ code: 0, stdout: "" });
});
