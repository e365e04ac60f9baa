import { crc32, deflateRawSync, deflateSync } from 'node:zlib'
import { strToU8, unzipSync, zipSync } from 'fflate'
import writeWorkbook from 'write-excel-file/universal'

/** Small files that ask for a great deal. */

/** A zip of one file. It is packed by zlib, which is many times quicker than `zipSync`. */
export function zipOf(name: string, data: Uint8Array): Buffer {
  const archive = Buffer.from(zipSync({ [name]: deflateRawSync(data) }, { level: 0 }))
  for (const method of [8, archive.lastIndexOf('PK\x01\x02') + 10]) {
    archive.writeUint16LE(8, method)
    archive.writeUint32LE(crc32(data), method + 6)
    archive.writeUint32LE(data.length, method + 14)
  }
  return archive
}

/** A workbook whose sheets each hold these rows, as XML. */
export async function workbookOf(rows: string, sheets = 1): Promise<Uint8Array<ArrayBuffer>> {
  const blank = Array.from({ length: sheets }, (_, i) => ({ sheet: `S${i}`, data: [[1]] }))
  const parts = unzipSync(new Uint8Array(await (await writeWorkbook(blank).toBlob()).arrayBuffer()))
  for (let i = 1; i <= sheets; i++)
    parts[`xl/worksheets/sheet${i}.xml`] = strToU8(`<worksheet><sheetData>${rows}</sheetData></worksheet>`)
  return zipSync(parts) as Uint8Array<ArrayBuffer>
}

/** Rows with a 1 at each of these addresses. */
export const cellsAt = (...addresses: string[]): string =>
  addresses.map((at) => `<row r="${at.replace(/\D+/, '')}"><c r="${at}"><v>1</v></c></row>`).join('')

/** A PNG that is one colour throughout. */
export function blankPng(side: number, colour = 0): Buffer {
  const u32 = (number: number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex')
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data])
    return Buffer.concat([u32(data.length), body, u32(crc32(body))])
  }
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([u32(side), u32(side), Buffer.of(1, 3, 0, 0, 0)])),
    chunk('PLTE', Buffer.of(colour, 0, 0)),
    chunk('IDAT', deflateSync(Buffer.alloc((side / 8 + 1) * side), { level: 1 })),
    chunk('IEND', Buffer.of()),
  ])
}
