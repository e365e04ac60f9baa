import { decodeText, parseJson } from '../text.ts'
import type { Style } from './tiled-source.ts'
import { refuse } from './messages.ts'
import { readXml } from './read-xml.ts'
import type { Shape } from './shape.ts'

/** Any Tiled file, in either dialect whatever its name, and how it was laid out. */
export function parseTiled(
  bytes: Uint8Array,
  file: string,
  expected: string,
): { shape: Shape; style: Style } {
  const text = decodeText(bytes, file)
  const head = text.slice(0, 4000)
  const xml = /^\s*</.test(head)
  const shape = (xml ? readXml(text, file) : (parseJson(text, file) ?? {})) as Shape
  if ((shape.type ?? expected) !== expected)
    throw refuse('wrong-root', { expected, found: JSON.stringify(shape.type) }, { file })
  const style: Style = {
    dialect: xml ? 'xml' : 'json',
    crlf: head.includes('\r\n'),
    lastNewline: text.endsWith('\n'),
    classKey:
      String(shape.version) === '1.9' ||
      (Array.isArray(shape.tiles) && shape.tiles.some((tile) => 'class' in Object(tile))),
  }
  if (xml) return { shape, style }
  const indent = head.startsWith('{ "') ? undefined : (/^\{\r?\n([ \t]{0,8})/.exec(head)?.[1] ?? '')
  return {
    shape,
    style: {
      ...style,
      indent,
      oneLine: /"data":\[[\d, ]*\]/.test(text) && !/"data":\[[\d, ]*\r?\n/.test(text),
    },
  }
}
