import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'

const [TAB, LINE_FEED, RETURN, SPACE, QUOTE, BACKSLASH] = [9, 10, 13, 32, 34, 92]

/** Hashes of a JSON file that stay the same when git, an editor or a formatter changes only how it is laid out. */
export interface JsonHashes {
  /** Of the file without its carriage returns, and without a byte order mark. */
  withLineFeeds: string
  /** Of the file without any white space between its values. */
  content: string
}

/** It reads a little at a time, so it holds nothing up. */
export async function jsonHashes(path: string): Promise<JsonHashes> {
  const [withLineFeeds, content] = [createHash('sha256'), createHash('sha256')]
  let [inString, escaped, started] = [false, false, false]
  for await (const block of createReadStream(path) as AsyncIterable<Buffer>) {
    const [lines, values] = [Buffer.allocUnsafe(block.length), Buffer.allocUnsafe(block.length)]
    let [linesLength, valuesLength] = [0, 0]
    const marked = !started && block.toString('utf8', 0, 3) === '\uFEFF'
    started = true
    for (let i = marked ? 3 : 0; i < block.length; i++) {
      const byte = block[i]!
      if (byte !== RETURN) lines[linesLength++] = byte
      const blank = byte === SPACE || byte === TAB || byte === LINE_FEED || byte === RETURN
      if (inString || !blank) values[valuesLength++] = byte
      if (byte === QUOTE && !escaped) inString = !inString
      escaped = byte === BACKSLASH && !escaped
    }
    withLineFeeds.update(lines.subarray(0, linesLength))
    content.update(values.subarray(0, valuesLength))
  }
  return { withLineFeeds: withLineFeeds.digest('hex'), content: content.digest('hex') }
}
