import type { Database } from '../projects/database';
import type { Credentials } from '../protocol/handshake';
import { CODE_LIFETIME_MS, makePairingCode, readPairingCode } from '../protocol/pairing-code';

const CODES_KEPT = 100;

/** One-time codes, which live only in memory, and the lasting keys of paired browsers. */
export class Pairing {
  private readonly codes = new Map<string, { key: string; expires: number }>();

  constructor(
    private readonly database: Database,
    private readonly port: number,
  ) {}

  get count(): number {
    return this.database.all('SELECT 1 FROM browsers').length;
  }

  list(): { browserId: string; userAgent: string; pairedAt: number }[] {
    return this.database.all('SELECT browserId, name AS userAgent, pairedAt FROM browsers ORDER BY pairedAt DESC');
  }

  remove(browserId: string): void {
    this.database.run('DELETE FROM browsers WHERE browserId = ?', browserId);
  }

  async newCode(): Promise<string> {
    const code = makePairingCode(this.port);
    const { keyId, key } = (await readPairingCode(code))!;
    this.codes.set(keyId, { key, expires: Date.now() + CODE_LIFETIME_MS });
    if (this.codes.size > CODES_KEPT) this.codes.delete(this.codes.keys().next().value!);
    return code;
  }

  keyOf(keyId: string): string | undefined {
    const code = this.codes.get(keyId);
    if (code) return Date.now() < code.expires ? code.key : undefined;
    return this.database.get<{ key: string }>('SELECT key FROM browsers WHERE browserId = ?', keyId)?.key;
  }

  /** The browser has proved its key. If that was a code, it is spent on `lasting`. Returns the browser's ID. */
  admit(keyId: string, lasting: Credentials): string {
    if (!this.codes.delete(keyId)) return keyId;
    this.database.run("INSERT INTO browsers VALUES (?, ?, '', ?)", lasting.keyId, lasting.key, Date.now());
    return lasting.keyId;
  }

  /** `name` is the browser's user-agent string. */
  rename(browserId: string, name: string): void {
    this.database.run('UPDATE browsers SET name = ? WHERE browserId = ? AND name != ?', name, browserId, name);
  }
}
