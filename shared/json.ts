/** Deeper than any level within the limits, and shallow enough for every engine's stack. */
const DEEPEST = 100

const isShallow = (value: unknown, depth: number): boolean =>
  typeof value !== 'object' ||
  value === null ||
  (depth > 0 && Object.values(value).every((inner) => isShallow(inner, depth - 1)))

/** Undefined for anything that is not the text of a JSON value of sane depth. */
export function readJson(text: unknown): unknown {
  try {
    const value: unknown = typeof text === 'string' ? JSON.parse(text) : undefined
    return isShallow(value, DEEPEST) ? value : undefined
  } catch {
    return undefined
  }
}
