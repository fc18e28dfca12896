import type { Spending } from '../protocol/file-center';
import type { Size } from '../protocol/geometry';
import { language } from './i18n';

const dates = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' });
const numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 1 });
const seconds = new Intl.NumberFormat(language, { style: 'unit', unit: 'second', maximumFractionDigits: 2 });
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export const formatDate = (time: number): string => dates.format(time);
export const formatNumber = (value: number): string => numbers.format(value);
export const formatDuration = (milliseconds: number): string => seconds.format(milliseconds / 1000);
export const formatSize = ({ width, height }: Size): string => `${width} × ${height}`;
export const formatSite = (origin: string): string => origin.replace(/^https?:\/\//, '');

export function formatBytes(bytes: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${formatNumber(bytes / 1000 ** power)} ${BYTE_UNITS[power]}`;
}

/** An edit of several areas reports a cost for each. */
export function formatCosts(costs: Spending['costs']): string {
  const sums = new Map<string, number>();
  for (const { amount, unit } of costs) sums.set(unit, (sums.get(unit) ?? 0) + amount);
  return [...sums].map(([unit, amount]) => `${formatNumber(amount)} ${unit}`).join(', ') || '–';
}

export function joined(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
