// A code is the hub's port and 100 random bits, in Crockford's base 32, which has no letters that look alike.
import { sign, type Credentials } from './handshake';

const DIGITS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const PORT_DIGITS = 4;
const SECRET_DIGITS = 20;

export const CODE_LIFETIME_MS = 10 * 60_000;

export function makePairingCode(port: number): string {
  const portDigits = Array.from(port.toString(32).padStart(PORT_DIGITS, '0'), (digit) => parseInt(digit, 32));
  const digits = [...portDigits, ...crypto.getRandomValues(new Uint8Array(SECRET_DIGITS))];
  return digits.map((digit, index) => (index > 0 && index % 4 === 0 ? '-' : '') + DIGITS[digit % 32]).join('');
}

/** Reads a code as people paste or type it: in any case or width, with any separators. */
export async function readPairingCode(code: string): Promise<Credentials | undefined> {
  const plain = code.normalize('NFKC').toUpperCase();
  const key = plain
    .replace(/[^0-9A-Z]/g, '')
    .replace(/O/g, '0')
    .replace(/[IL]/g, '1');
  const digits = Array.from(key, (digit) => DIGITS.indexOf(digit));
  const port = digits.slice(0, PORT_DIGITS).reduce((sum, digit) => sum * 32 + digit, 0);
  if (digits.length !== PORT_DIGITS + SECRET_DIGITS || digits.includes(-1) || port < 1 || port > 65_535)
    return undefined;
  return { port, keyId: await sign(key, 'code'), key };
}
