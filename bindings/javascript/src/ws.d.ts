/** The package "ws" as an ES module, which the build writes. The first call sets it up. */
export default function loadWebSocket(): typeof import("ws").WebSocket;
