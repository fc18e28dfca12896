import type { Endpoint } from 'comlink';

interface RuntimePort {
  postMessage(message: unknown): void;
  onMessage: { addListener(listener: (message: unknown) => void): void };
}

/** Lets comlink speak over an extension's runtime Port. */
export function portEndpoint(port: RuntimePort): Endpoint {
  const events = new EventTarget();
  port.onMessage.addListener((data) => events.dispatchEvent(new MessageEvent('message', { data })));
  return {
    postMessage: (message: unknown) => port.postMessage(message),
    addEventListener: (type, listener) => events.addEventListener(type, listener),
    removeEventListener: (type, listener) => events.removeEventListener(type, listener),
  };
}
