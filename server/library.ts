export type { Level } from '../shared/level/level.ts'
