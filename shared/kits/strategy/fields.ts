import { INT32 } from '../../level/properties.ts'

/** Flat-topped hexagons, with odd columns lower. */
export const GRID = { orientation: 'hexagonal', staggerAxis: 'x', staggerIndex: 'odd' } as const

/** A cell's fields in file order. `regionId` takes four bytes, and each of the others one. */
export const FIELDS = [
  'blockType',
  'backTile',
  'backIdx',
  'backRefX',
  'backRefY',
  'foreTile',
  'foreIdx',
  'foreRefX',
  'foreRefY',
  'waterPass',
  'landPass',
  'regionId',
  'climateId',
] as const

export type Field = (typeof FIELDS)[number]

export const rangeOf = (field: Field) => (field === 'regionId' ? INT32 : { min: 0, max: 255 })
