// Each side proves that it knows a shared key without showing it. The port is part of each proof, so a stranger who
// holds one port cannot relay a client to a hub on another.
import { fail } from './errors';
import type { Peer } from './peer';

/** Raised with any change to the messages that a side of another version would misread. The handshake never changes. */
export const PROTOCOL_VERSION = 1;

export const LOCAL_KEY_ID = 'local';

export interface HandshakeMethods {
  hello(params: { keyId: string; nonce: string }): { nonce: string; proof: string };
  prove(params: { proof: string; version: number }): { version: number };
}

export interface Credentials {
  port: number;
  keyId: string;
  key: string;
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** 128 random bits. */
export function randomId(): string {
  return toHex(crypto.getRandomValues(new Uint8Array(16)));
}

export async function sign(key: string, ...parts: (string | number)[]): Promise<string> {
  const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
  const secret = await crypto.subtle.importKey('raw', bytes(key), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  return toHex(new Uint8Array(await crypto.subtle.sign('HMAC', secret, bytes(JSON.stringify(parts)))));
}

export interface Secrets {
  hubProof: string;
  clientProof: string;
  /** What both sides keep in place of a pairing code. It never crosses the wire. */
  lasting: Credentials;
}

export async function secretsOf(key: string, port: number, clientNonce: string, hubNonce: string): Promise<Secrets> {
  const [hubProof, clientProof, keyId, lastingKey] = await Promise.all(
    ['hub', 'client', 'id', 'key'].map((purpose) => sign(key, purpose, port, clientNonce, hubNonce)),
  );
  return { hubProof, clientProof, lasting: { port, keyId, key: lastingKey } };
}

/** The client's half. It fails with the reason `refused` when the other side does not know the key. */
export async function greetHub(
  peer: Pick<Peer<HandshakeMethods>, 'call'>,
  { port, keyId, key }: Credentials,
): Promise<{ version: number; lasting: Credentials }> {
  const nonce = randomId();
  const hub = await peer.call('hello', { keyId, nonce });
  const { hubProof, clientProof, lasting } = await secretsOf(key, port, nonce, hub.nonce);
  if (hub.proof !== hubProof) throw refusal();
  const { version } = await peer.call('prove', { proof: clientProof, version: PROTOCOL_VERSION });
  return { version, lasting };
}

export function refusal(): Error {
  return fail('hub_unavailable', 'The two sides do not share a key.', { reason: 'refused' });
}
