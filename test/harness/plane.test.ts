import { expect, test } from "vitest";
import { answersOk } from "../../src/testing/launch.ts";
import { secondPlane, sharedPlane } from "./plane.ts";

test("each shared plane is started once, however often it is asked for", async () => {
  const [first, again, second] = await Promise.all([sharedPlane(), sharedPlane(), secondPlane()]);
  expect(again.server).toBe(first.server);
  expect(second.server).not.toBe(first.server);
  for (const { server, ca, token } of [first, second]) expect(await answersOk(`${server}/api`, ca, token)).toBe(true);
});
