import type { Format } from '../format.ts'
import { readMap } from './read-map.ts'

const inDialect = (dialect: 'xml' | 'json'): Format => ({
  read: readMap,
  write: async (writing) => (await import('./write-map.ts')).writeMap(writing, dialect),
})

export const tmx = inDialect('xml')
export const tmj = inDialect('json')
