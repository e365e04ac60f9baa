import { uint32 } from 'lib0/random'
import * as z from 'zod/mini'

export const idSchema = z.string().check(z.regex(/^[\w-]{1,64}$/))

const half = () => uint32().toString(36).padStart(7, '0').slice(1)

/** Random, so that two people who add things at once never collide. */
export const randomId = (): string => half() + half()
