const QUANTITY = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,3}))?$/;
const MAX_LENGTH = 100;
const POWERS_OF_TEN: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
/** Kubernetes caps an amount with a binary suffix at the largest int64. */
const MAX_BINARY = (2n ** 63n - 1n) * 10n ** 9n;

/** An amount such as `500m` or `2Gi` in billionths, rounded away from zero as Kubernetes does. Nothing if it is none. */
export function parseQuantity(quantity: string | number): bigint | undefined {
  const text = String(quantity).trim();
  const match = text.length <= MAX_LENGTH && QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", binary, decimal = "", exponent = "0"] = match;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary ? "KMGTPE".indexOf(binary) + 1 : 0);
  const shift = BigInt(9 + (POWERS_OF_TEN[decimal] ?? Number(exponent)) - fraction.length);
  const nanos = shift >= 0n ? digits * 10n ** shift : divideAwayFromZero(digits, 10n ** -shift);
  const amount = binary && nanos > MAX_BINARY ? MAX_BINARY : nanos;
  return sign === "-" ? -amount : amount;
}

export function divideAwayFromZero(amount: bigint, divisor: bigint): bigint {
  return (amount + (amount < 0n ? 1n - divisor : divisor - 1n)) / divisor;
}

/** Orders two quantities exactly: -1 if `a` is less, 0 if they are equal, as `1000m` and `1` are, and otherwise 1. */
export function compareQuantities(a: string | number, b: string | number): number {
  const difference = demandQuantity(a) - demandQuantity(b);
  return difference < 0n ? -1 : difference > 0n ? 1 : 0;
}

function demandQuantity(quantity: string | number): bigint {
  const nanos = parseQuantity(quantity);
  if (nanos !== undefined) return nanos;
  const shown = JSON.stringify(String(quantity).slice(0, MAX_LENGTH));
  throw new Error(`${shown} is not a quantity; write a number with an optional suffix, such as "500m" or "2Gi"`);
}
