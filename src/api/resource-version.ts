/** Built-in and custom kinds count their versions in decimal. An aggregated server need not. */
export function isOrdered(version: string): boolean {
  return /^[1-9]\d*$/.test(version);
}

/** For ordered versions of one kind in one cluster. They may be too large for a number. */
export function isNewer(version: string, than: string): boolean {
  return version.length === than.length ? version > than : version.length > than.length;
}
