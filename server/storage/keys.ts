import { randomBytes } from 'node:crypto'

/** 128 random bits. */
export const newKey = (): string => randomBytes(16).toString('base64url')
