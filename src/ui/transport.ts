// What carries the link's messages.

export interface Line {
  send(text: string): void;
  close(): void;
}

export interface Transport {
  /** Signed with each challenge, so that an answer is of no use to another listener. */
  audience: string;
  open(onText: (text: string) => void, onClose: (code?: number) => void): Line;
}

export const webSocket: Transport = {
  audience: location.port,
  open(onText, onClose) {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/socket`);
    socket.onmessage = ({ data }) => onText(data);
    socket.onclose = ({ code }) => onClose(code);
    return {
      send: (text) => socket.readyState === WebSocket.OPEN && socket.send(text),
      close: () => socket.close(),
    };
  },
};
