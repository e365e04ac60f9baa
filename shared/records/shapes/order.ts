import { generateKeyBetween } from 'fractional-indexing'

/** Whether it is a fractional index: text that sorts, and has room on both sides for another. */
export function isOrder(order: unknown): order is string {
  try {
    return (
      typeof order === 'string' && /^[0-9A-Za-z]+$/.test(order) && generateKeyBetween(order, null) > order
    )
  } catch {
    return false
  }
}

/** Indexes for a run of new entries. Another run with another salt, in the same gap, comes wholly before or after. */
export function ordersBetween(
  low: string | null,
  high: string | null,
  count: number,
  salt: string,
): string[] {
  let stem = generateKeyBetween(low, high)
  while (high?.startsWith(stem)) stem = generateKeyBetween(stem, high)
  const digits = count.toString(36).length
  // An index may not end in 0.
  return Array.from({ length: count }, (_, i) => `${stem}${salt}${i.toString(36).padStart(digits, '0')}V`)
}
