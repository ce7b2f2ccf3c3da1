/** Throws, saying what a CRD cannot express at the field at hand and what to do instead. */
export type Refuse = (what: string, mend: string) => never;

export const USE_A_RULE = 'write a CEL rule, as in .meta({ rules: [{ rule: "self.min <= self.max" }] })';
export const DO_IT_IN_CODE = "describe the value as it is stored, and convert it in the controller";
