import { failureOf } from '../protocol/errors';
import { t, type MessageName } from './i18n';

/** By reason or code: the failures that a person's own click can meet. */
const MESSAGES = new Map<string, MessageName>([
  ['no_subject', 'noSubject'],
  ['agent_gone', 'agentGone'],
  ['not_found', 'canvasGone'],
  ['canvas_tainted', 'canvasTainted'],
  ['hub_unavailable', 'barOffline'],
]);

/** A failure's own message is written for agents, in English. This is for the user, in their language. */
export function failureText(error: unknown): string {
  const { code, reason = code, message } = failureOf(error);
  const name = MESSAGES.get(reason);
  return name ? t(name) : t('failed', message);
}
