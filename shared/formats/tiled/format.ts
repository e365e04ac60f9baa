import type { Format } from '../format.ts'
import { readMap } from './read-map.ts'
import { writeMap } from './write-map.ts'

export const tmx: Format = { read: readMap, write: (writing) => writeMap(writing, 'xml') }
export const tmj: Format = { read: readMap, write: (writing) => writeMap(writing, 'json') }
