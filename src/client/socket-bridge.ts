import type { Socket } from "node:net";
import { Duplex } from "node:stream";

/**
 * The socket's bytes as a plain stream, which keeps `node:http2` from taking over its native handle.
 *
 * With the handle, Node mishandles a reset that arrives while it writes. Mostly it drops the error and stops reading,
 * so that every request hangs until the ping's deadline. Now and then it enters its parser twice, and the process dies
 * of a segmentation fault (seen on 20.20). Through a stream, a write fails as on any socket, and never synchronously.
 */
export function bridge(socket: Socket): Duplex {
  const stream = new Duplex({
    allowHalfOpen: false,
    read: () => void socket.resume(),
    // A failure is reported below, when the socket closes.
    writev: (writes, done) =>
      void socket.write(Buffer.concat(writes.map(({ chunk }) => chunk as Buffer)), () => done()),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  socket.on("data", (chunk: Buffer) => stream.push(chunk) || socket.pause());
  // Left alone it would wait for its last write, which after a reset TLS may never report on.
  socket.on("end", () => socket.destroy());
  // After an orderly close, the last replies may still wait to be read.
  socket.on("close", () => (socket.readableEnded ? stream.push(null) : stream.destroy(socket.errored ?? undefined)));
  return stream;
}
