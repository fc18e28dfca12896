import browser from 'webextension-polyfill';
import type english from '../../assets/extension/_locales/en/messages.json';

export type MessageName = keyof typeof english;

/** The message in the browser's language, with `values` in place of $1, $2 and so on. */
export function t(name: MessageName, ...values: string[]): string {
  return browser.i18n.getMessage(name, values);
}
