const SIGNALS = ["SIGTERM", "SIGINT"] as const;

/** Aborts on SIGTERM or SIGINT. It listens for one only, so that a second ends the process in the usual way. */
export function terminationSignal(): { readonly signal: AbortSignal } & Disposable {
  const controller = new AbortController();
  const unlisten = () => SIGNALS.forEach((name) => process.off(name, abort));
  const abort = () => {
    unlisten();
    controller.abort();
  };
  SIGNALS.forEach((name) => process.on(name, abort));
  return { signal: controller.signal, [Symbol.dispose]: unlisten };
}
