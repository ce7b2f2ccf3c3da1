/** For property tests. fast-check prints it on a failure; set `ESPALIER_SEED` to try another. */
export const seed = Number(process.env["ESPALIER_SEED"] ?? 20_261);
