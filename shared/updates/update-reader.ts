import * as decoding from 'lib0/decoding'
import { KIND, type Id, type Struct } from './structs.ts'

/** Yjs writes values by recursion, so one that is deep enough can be read and never written. */
const DEEPEST_VALUE = 64
/** Far beyond any real clock, and low enough that sums of them stay exact. */
const HIGHEST_NUMBER = 2 ** 50
/** lib0's tags for the values that hold others. */
const TAG = { object: 118, array: 117 }
/** Shared types are numbered from 0, and two of the XML ones are followed by a name. */
const TYPES = { count: 7, named: [3, 5] }

/** Reads the parts of an update, and keeps none of their values. It throws where the bytes make no sense. */
export class UpdateReader {
  private readonly decoder: decoding.Decoder

  constructor(
    bytes: Uint8Array,
    /** Told of values before they are read, so that it can throw at a limit. */
    private readonly countValues: (count: number) => void,
  ) {
    this.decoder = decoding.createDecoder(bytes)
  }

  get position(): number {
    return this.decoder.pos
  }

  number(): number {
    const number = decoding.readVarUint(this.decoder)
    if (!(number <= HIGHEST_NUMBER)) throw new RangeError('A number is too large')
    return number
  }

  byte(): number {
    this.expect(1)
    return decoding.readUint8(this.decoder)
  }

  id(): Id {
    return { client: this.number(), clock: this.number() }
  }

  /** It throws on bytes that are not UTF-8, as Yjs would. */
  text(): string {
    this.expectSized()
    return decoding.readVarString(this.decoder)
  }

  /** Passes over a struct's content, and returns how many clocks it takes. */
  content(struct: Struct): number {
    switch (struct.kind) {
      case KIND.collected:
      case KIND.deleted:
      case KIND.skip:
        return this.number()
      case KIND.string:
        return this.text().length
      case KIND.any:
      case KIND.json:
        return this.list(struct)
      case KIND.binary:
        this.expectSized()
        struct.binary = decoding.readVarUint8Array(this.decoder)
        return 1
      case KIND.format:
        this.text()
        this.json(struct, this.text())
        return 1
      case KIND.embed:
        this.json(struct, this.text())
        return 1
      case KIND.type:
        this.type()
        return 1
      case KIND.subdocument:
        struct.fault = 'A room holds no subdocuments'
        this.text()
        this.value(struct, 0)
        return 1
      default:
        throw new RangeError('A struct has an unknown kind')
    }
  }

  private type(): void {
    const type = this.number()
    if (type >= TYPES.count) throw new RangeError('A shared type is unknown')
    if (TYPES.named.includes(type)) this.text()
  }

  private list(struct: Struct): number {
    const length = this.number()
    if (length > 1) this.countValues(length - 1)
    for (let i = 0; i < length; i++) {
      if (struct.kind === KIND.any) this.value(struct, 0)
      else this.json(struct, this.text().replace(/^undefined$/, 'null'))
    }
    return length
  }

  private value(struct: Struct, depth: number): void {
    const tag = this.decoder.arr[this.decoder.pos] ?? 0
    if (tag !== TAG.object && tag !== TAG.array) {
      decoding.readAny(this.decoder)
      return this.expect(0)
    }
    if (depth >= DEEPEST_VALUE) struct.fault = 'A value is nested too deeply'
    this.byte()
    const count = this.number()
    this.countValues(count)
    for (let i = 0; i < count; i++) {
      if (tag === TAG.object && this.text() === '__proto__') struct.fault = 'A value replaces its prototype'
      this.value(struct, depth + 1)
    }
  }

  private json(struct: Struct, text: string): void {
    this.countValues(text.length >> 1)
    if (isDeeperThan(JSON.parse(text), DEEPEST_VALUE)) struct.fault = 'A value is nested too deeply'
  }

  /** lib0 would read past the end without a word. */
  private expect(length: number): void {
    if (!(this.decoder.pos + length <= this.decoder.arr.length))
      throw new RangeError('An update is cut short')
  }

  private expectSized(): void {
    const { pos } = this.decoder
    this.expect(this.number())
    this.decoder.pos = pos
  }
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1))
}
