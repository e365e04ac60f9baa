import { realpath } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { isInside } from '../../shared/formats/output.ts'

/** With every symlink followed, as far as the path exists. */
const realPlace = (path: string): Promise<string> =>
  realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await realPlace(dirname(path)), basename(path)),
  )

/** Whether a path is inside a folder, both as it is written and wherever its symlinks lead. */
export async function staysIn(folder: string, path: string): Promise<boolean> {
  if (!isInside(relative(folder, path))) return false
  return isInside(relative(await realPlace(resolve(folder)), await realPlace(resolve(path))))
}
