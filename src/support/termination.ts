const SIGNALS = ["SIGTERM", "SIGINT"] as const;

/**
 * Aborts on SIGTERM or SIGINT. It stops listening after the first, so that a second ends the process in the usual way,
 * or when `until` aborts.
 */
export function terminationSignal(until: AbortSignal): AbortSignal {
  const controller = new AbortController();
  const unlisten = () => SIGNALS.forEach((name) => process.off(name, abort));
  const abort = () => {
    unlisten();
    controller.abort();
  };
  SIGNALS.forEach((name) => process.on(name, abort));
  until.addEventListener("abort", unlisten, { once: true });
  return controller.signal;
}
