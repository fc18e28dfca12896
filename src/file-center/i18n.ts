import type { Failure } from '../protocol/errors';
import { english } from './messages/english';
import { traditionalChinese } from './messages/traditional-chinese';

export type MessageName = keyof typeof english;

function isTraditionalChinese(tag: string): boolean {
  const { language, script } = new Intl.Locale(tag).maximize();
  return language === 'zh' && script === 'Hant';
}

/** The first of the user's languages that the page speaks. Dates and numbers follow its region. */
export const language = navigator.languages.find((tag) => /^en\b/.test(tag) || isTraditionalChinese(tag)) ?? 'en';
const messages = isTraditionalChinese(language) ? traditionalChinese : english;

/** The message, with `values` in place of $1, $2 and so on. */
export function t(name: MessageName, ...values: (string | number)[]): string {
  return messages[name].replace(/\$(\d)/g, (_, place: string) => values[Number(place) - 1].toLocaleString(language));
}

/** For a name that comes from the hub, which may know more of them than the page does. */
export function translated(name: string): string | undefined {
  return Object.hasOwn(messages, name) ? t(name as MessageName) : undefined;
}

export function counted(count: number, what: 'project' | 'revision'): string {
  return t(count === 1 ? `one_${what}` : `many_${what}`, count);
}

export function operationName(operation: string): string {
  return translated(`operation_${operation}`) ?? operation;
}

export function explain({ code, reason, message }: Failure): string {
  return translated(`refusal_${reason ?? code}`) ?? message;
}
