import { equalityDeep } from 'lib0/function'
import {
  colourSchema,
  plainValue,
  typedValue,
  type Property,
  type PropertyValue,
} from '../level/properties.ts'
import { matchItems } from '../records/shapes/match.ts'
import { isFields, signature } from '../records/shapes/tree.ts'

function fits({ type }: PropertyValue, typed: PropertyValue): boolean {
  if (type === typed.type) return true
  if (typed.type === 'int') return type === 'float'
  if (typed.type !== 'string') return false
  return type === 'color'
    ? typed.value === '' || colourSchema.safeParse(typed.value).success
    : type === 'file' || type === 'object'
}

/** An item that is new takes after the list's first, as the items of a typed list are all alike. */
function retypedItems(values: unknown[], before: readonly PropertyValue[]): PropertyValue[] {
  const matches = matchItems(
    before.map((item) => signature([plainValue(item)])),
    values.map((item) => signature([item])),
  )
  return values.map((value, i) => retypedValue(value, before[matches[i] ?? 0]))
}

function retypedValue(value: unknown, old: PropertyValue | undefined): PropertyValue {
  if (!old) return typedValue(value)
  if (equalityDeep(plainValue(old), value)) return old
  if (old.type === 'class' && isFields(value)) return { ...old, value: retyped(value, old.value) }
  if (old.type === 'list' && Array.isArray(value)) return { ...old, value: retypedItems(value, old.value) }
  const typed = typedValue(value)
  return fits(old, typed) ? ({ ...old, value: typed.value } as PropertyValue) : typed
}

/**
 * The plain values that a script left, as properties again. Each keeps its place, its type and its custom type,
 * at any depth, unless its new value does not fit them.
 */
export function retyped(values: Record<string, unknown>, before: readonly Property[] = []): Property[] {
  const old = new Map(before.map((property) => [property.name, property]))
  const names = new Set([...old.keys(), ...Object.keys(values)])
  return [...names]
    .filter((name) => Object.hasOwn(values, name))
    .map((name) => ({ name, ...retypedValue(values[name], old.get(name)) }))
}
