import { type KeyObject, X509Certificate, createPrivateKey } from "node:crypto";
import { readText } from "./files.ts";

export interface ClientCertificate {
  readonly cert: string;
  readonly key: string;
}

/** A kubeconfig gives each PEM as a path in `field`, or as base64 in `field-data`. */
export async function readPem<Field extends string>(
  entry: { readonly [K in NoInfer<Field> | `${NoInfer<Field>}-data`]?: string },
  field: Field,
): Promise<string | undefined> {
  const path: string | undefined = entry[field];
  const data: string | undefined = entry[`${field}-data`];
  if (path && data) throw new Error(`${field} and ${field}-data are both set; remove one`);
  if (path) return readText(path, field);
  if (data?.includes("-----BEGIN")) throw new Error(`${field}-data holds bare PEM; encode it as base64`);
  return data && Buffer.from(data, "base64").toString();
}

/** The first certificate in the text. TLS would skip a broken one in silence, and fail later with a riddle. */
export function parseCertificate(pem: string, what: string): X509Certificate {
  try {
    return new X509Certificate(pem);
  } catch {
    throw new Error(`${what} is not a PEM certificate; check that it is whole, from its BEGIN CERTIFICATE line on`);
  }
}

export function clientCertificateOf(cert: string | undefined, key: string | undefined): ClientCertificate | undefined {
  if (cert === undefined && key === undefined) return undefined;
  if (cert === undefined) throw new Error("there is a client key but no client certificate; give both");
  if (key === undefined) throw new Error("there is a client certificate but no client key; give both");
  if (!parseCertificate(cert, "the client certificate").checkPrivateKey(parseKey(key))) {
    throw new Error("the client key does not match the client certificate; give the key that it was issued for");
  }
  return { cert, key };
}

function parseKey(pem: string): KeyObject {
  if (/^(-----BEGIN |Proc-Type: 4,)ENCRYPTED/m.test(pem)) {
    throw new Error('the client key has a passphrase; remove it with "openssl pkey"');
  }
  try {
    return createPrivateKey(pem);
  } catch {
    throw new Error("the client key is not a PEM private key; check that it is whole, from its BEGIN line on");
  }
}
