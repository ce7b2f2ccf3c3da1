import { Denial, mutating, validating } from "espalier/webhook";
import { Gateway } from "./kind.ts";

/** DNS takes any case and a last dot, and an Ingress takes neither. */
export const normaliseHost = mutating(Gateway, {
  mutate({ spec }) {
    if (spec.expose) spec.expose.host = spec.expose.host.toLowerCase().replace(/\.$/, "");
  },
});

/** What no schema can check, since it takes other objects. */
export const guardHost = validating(Gateway, {
  async validate({ spec: { expose } }, ctx) {
    if (!expose) return;
    if (!expose.tlsSecret) ctx.warn(`${expose.host} is served without TLS; set spec.expose.tlsSecret`);
    if (expose.host === ctx.old?.spec.expose?.host) return;

    const gateways = await ctx.client.list(Gateway);
    if (gateways.some(({ spec }) => spec.expose?.host === expose.host)) {
      throw new Denial(`another Gateway has the host ${expose.host}`);
    }
  },
});
