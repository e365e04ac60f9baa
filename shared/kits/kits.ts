import type { Level } from '../level/level.ts'
import { general } from './general/kit.ts'
import type { Kit } from './kit.ts'
import { reversi } from './reversi/kit.ts'
import { strategy } from './strategy/kit.ts'
import { tank } from './tank/kit.ts'

export const kits: readonly Kit[] = [tank, general, reversi, strategy]

export const kitOf = (level: Pick<Level, 'kit'>): Kit => kits.find(({ id }) => id === level.kit) ?? general

export const templates = kits.flatMap((kit) => kit.templates)
