import { describe, expect, it } from "vitest";
import { compareQuantities, parseQuantity } from "../../src/api/quantity.ts";

describe("quantities", () => {
  it.each([
    ["1000m", "1"],
    ["0.5", "500m"],
    [".5", "500000u"],
    ["5.", 5],
    ["+1k", "1e3"],
    ["1E3", "1000"],
    ["1E", "1e18"],
    ["1.5Gi", "1536Mi"],
    ["1Ki", 1024],
    ["-0", "0Mi"],
    ["1e-7", 0.0000001],
    [" 1 ", "1"],
    ["0.1n", "1n"],
    ["-0.1n", "-1n"],
    ["9Ei", "9223372036854775807"],
  ])("%j equals %j", (a, b) => {
    expect(compareQuantities(a, b)).toBe(0);
  });

  it.each([
    ["1G", "1Gi"],
    ["999m", "1"],
    ["1m", "1M"],
    ["-2", "-1"],
    ["9007199254740992", "9007199254740993"],
    ["1Ei", "1152921504606846976001m"],
  ])("%j is less than %j", (a, b) => {
    expect([compareQuantities(a, b), compareQuantities(b, a)]).toEqual([-1, 1]);
  });

  it.each(["", ".", "Mi", "1K", "1ki", "1GB", "1 Gi", "1,5", "1e", "1e1.5", "1e999999999", "0x10", NaN, Infinity])(
    "%j is none",
    (text) => {
      expect(parseQuantity(text)).toBeUndefined();
      expect(() => compareQuantities("1", text)).toThrow(/is not a quantity; write a number/);
    },
  );

  it("refuses a very long number without computing it", () => {
    expect(parseQuantity("9".repeat(10_000_000))).toBeUndefined();
  });
});
