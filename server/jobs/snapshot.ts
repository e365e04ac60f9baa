import { extname } from 'pathe'
import { type LevelDocument } from '../../shared/document/level-document.ts'
import { openDocument, createDocument } from '../../shared/document/stored.ts'
import { levelText, picturesBeside } from '../../shared/formats/level/write.ts'
import { safeName, stemOf } from '../../shared/formats/output.ts'
import { checkLevel } from '../../shared/kits/check.ts'
import { packLevel, type Level } from '../../shared/level/level.ts'
import { isValid, type Problem } from '../../shared/level/problem.ts'
import { rulesOf, runRules } from '../../shared/scripting/script.ts'
import { hashOf, writePieces } from '../files/write.ts'
import { causeOf } from '../messages.ts'
import { levelOf, pagesOf } from '../storage/pages.ts'
import type { Blobs } from '../storage/store.ts'

/** The built-in rules, then the room's own. */
export async function problemsOf({ doc, level }: LevelDocument): Promise<Problem[]> {
  const rules = rulesOf(doc)
  if (rules.length === 0) return checkLevel(level)
  const { runScript } = await import('../scripting/runner.ts')
  return [...checkLevel(level), ...(await runRules(rules, packLevel(level), runScript))]
}

/** All rooms share one folder of pictures. A name has part of the hash in it, so it never means two pictures. */
const picturePaths = (level: Level): Record<string, string> =>
  Object.fromEntries(
    picturesBeside(level).map(({ hash, path }) => {
      const extension = /^\.(jpe?g|gif|webp|bmp)$/i.exec(extname(path))?.[0] ?? '.png'
      return [hash!, `pictures/${safeName(stemOf(path), 'picture')}-${hash!.slice(0, 12)}${extension}`]
    }),
  )

/** Checks a room's level and, if it is valid, writes its text to a temporary file. */
export async function snapshot({ state, temporary }: { state: Uint8Array; temporary: string }) {
  const document = openDocument(state)
  const { level } = document
  const problems = await problemsOf(document)
  if (!isValid(problems)) return { problems }
  const pictures = picturePaths(level)
  const text = () => levelText(level, pictures)
  const written = await writePieces(temporary, text()).then(
    (hash) => ({ hash, cause: undefined }),
    (error: unknown) => ({ hash: hashOf(text()), cause: causeOf(error) }),
  )
  return { problems, valid: { name: level.name, pictures, ...written } }
}

export const version = ({ state, stored }: { state: Uint8Array; stored: string[] }) =>
  pagesOf(openDocument(state).level, stored)

export const versionDocument = ({ root, pages }: { root: string; pages: Blobs }) =>
  createDocument(levelOf(root, pages))
