import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type Database from 'libsql'
import { makeFolder } from '../files/folder.ts'
import { causeOf, refuse } from '../messages.ts'
import { openStoreFile, storeFile } from './sqlite-file.ts'

/** Makes a data folder that holds a whole copy as of one instant, while a server goes on writing. */
export function copyInto(database: Database.Database, folder: string): void {
  if (existsSync(storeFile(folder))) throw refuse('not-empty', { place: folder })
  makeFolder(folder, 0o700)
  const partial = `${storeFile(folder)}.partial`
  try {
    rmSync(partial, { force: true })
    database.prepare('VACUUM INTO ?').run([partial])
    renameSync(partial, storeFile(folder))
  } catch (error) {
    rmSync(partial, { force: true })
    throw refuse('cannot-write', { path: folder, cause: causeOf(error) })
  }
}

export function backUp(from: string, to: string): void {
  if (!existsSync(storeFile(from))) throw refuse('no-store', { folder: from })
  const database = openStoreFile(storeFile(from), { thorough: true })
  try {
    copyInto(database, to)
  } finally {
    database.close()
  }
}

/** A store that was removed while it is open can still be read. This copies it beside its folder, and says where. */
export function rescue(database: Database.Database, folder: string): string {
  const copy = `${folder}-rescued-${new Date().toISOString().replaceAll(/\D/g, '').slice(0, 14)}`
  try {
    copyInto(database, copy)
    // It holds every key, and may well be in a repository.
    writeFileSync(join(copy, '.gitignore'), '*\n')
    return `Its rooms were copied to ${copy}. Start the server again with that as --data.`
  } catch (error) {
    return `Export its rooms before you stop the server, since it could not be copied. ${causeOf(error)}`
  }
}
