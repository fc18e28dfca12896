const MOST_LENGTH = 300;
const REDACTED = '[redacted]';

/**
 * Makes a service's own words fit for an error message. A service may echo the prompt or the key cut short, masked,
 * escaped or in another case, so every stretch that it shares with them goes, and not only whole copies.
 */
export function scrub(text: string, prompt = '', key = ''): string {
  const shown = text
    .slice(0, 4 * MOST_LENGTH)
    .replace(/(?:\\u[0-9a-f]{4}|%[89a-f][0-9a-f])+|\S*\*{3}\S*/gi, '\0')
    .replace(/[^\P{Cc}\0]+/gu, ' ');
  const lower = foldCase(shown);
  const hidden = new Uint8Array(shown.length);
  const hide = (secret: string): void => {
    for (let at = lower.indexOf(secret); secret && at >= 0; at = lower.indexOf(secret, at + 1)) {
      hidden.fill(1, at, at + secret.length);
    }
  };
  const secrets = [prompt.trim(), key, ...key.split(':').slice(1), Buffer.from(key).toString('base64')].map(foldCase);
  for (const secret of secrets) {
    hide(secret);
    for (let at = 0; at + 8 <= secret.length; at++) hide(secret.slice(at, at + 8));
  }
  for (const word of new Set(secrets[0].match(/\p{Script=Han}|[\p{L}\p{N}]{4,}/gu))) hide(word);
  const marked = shown.replace(/[^]/g, (character, at: number) => (hidden[at] ? '\0' : character));
  return marked
    .replace(/\0(?:\s*\0)*/g, REDACTED)
    .slice(0, MOST_LENGTH)
    .trim();
}

/** Lower case of the same length, so that places in it are places in the text. */
function foldCase(text: string): string {
  return text.replace(/[^]/g, (character) => character.toLowerCase()[0]);
}
