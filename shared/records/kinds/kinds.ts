import type * as z from 'zod/mini'
import type { Fields } from '../shapes/tree.ts'
import type { KindDescriptor } from './kind.ts'
import { layer } from './layer.ts'
import { map } from './map.ts'
import { object } from './object.ts'
import { tileset } from './tileset.ts'

const descriptors = { map, tileset, layer, object }

export type Kind = keyof typeof descriptors
export type FieldsOf<K extends Kind> = z.output<(typeof descriptors)[K]['schema']>

export const kinds: Record<Kind, KindDescriptor> = descriptors

export const allKinds = () => Object.keys(kinds) as Kind[]

export const isKind = (text: string): text is Kind => Object.hasOwn(kinds, text)

export const kindOf = (fields: FieldsOf<Kind>): Kind =>
  allKinds().find((kind) => (kinds[kind].knownBy ?? '') in fields) ?? 'map'

export function idOf(kind: Kind, fields: FieldsOf<Kind>): string {
  const { namedBy } = kinds[kind]
  return namedBy ? String((fields as Fields)[namedBy]) : ''
}

/** The kinds that the map, or a layer, holds, each with the field that a level lists them under. */
export function listsOf(kind: Kind, fields: FieldsOf<Kind>): { kind: Kind; list: string }[] {
  const holder = kind === 'layer' ? String((fields as Fields).type) : kind === 'map' ? kind : undefined
  if (!holder) return []
  return allKinds().flatMap((inner) => {
    const { held } = kinds[inner]
    return held?.by.includes(holder) ? [{ kind: inner, list: held.list }] : []
  })
}
