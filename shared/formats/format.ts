import type { Bundle, StarterFiles } from '../level/bundle.ts'
import type { Level } from '../level/level.ts'
import type { PictureSource } from '../level/picture.ts'
import type { Message } from '../messages/message.ts'

/** The files round the one being read or written. Paths use `/` and are relative to one folder. */
export interface Files {
  read(path: string): Promise<Uint8Array | undefined>
}

/** What shared code needs from Node or the browser. */
export interface Platform extends StarterFiles {
  /** Unpacks zlib or gzip, and throws as soon as there are more than `most` bytes. */
  inflate(bytes: Uint8Array, most: number): Uint8Array
  /** The level drawn as a PNG. */
  render(level: Level, pictures: PictureSource, scale: number): Promise<Uint8Array>
}

export type Options = Readonly<Record<string, string>>

export interface Reading {
  path: string
  bytes: Uint8Array
  files: Files
  options: Options
  platform: Platform
}

export interface Imported extends Bundle {
  /** What could not be carried, by name. */
  notes: Message[]
  /** Paths of tilesets and pictures that were not found. Placeholders stand in for them. */
  missing: string[]
}

export interface Writing {
  level: Level
  pictures: PictureSource
  /** Where the main file goes, inside the folder that may be written to. */
  path: string
  /** What is already at the destination, so that a file in place is referred to and not copied. */
  files: Files
  /** Whether the map being replaced names this file, and someone else looks after it. It may be referred to unread. */
  isTheirs?: (path: string) => Promise<boolean>
  options: Options
  platform: Platform
}

export interface OutputFile {
  path: string
  /** The file that is there holds just what the level was read with, so this is a newer state of it. */
  supersedes?: boolean
  /** A large file comes in pieces, which can be read once. Strings are written as UTF-8. */
  data: Iterable<Uint8Array | string>
}

export interface Exported {
  /** The main file first. */
  files: OutputFile[]
  /** What could not be carried, by name. */
  notes: Message[]
}

/** A file format. Both directions throw a `UserError` for anything that a user can mend. */
export interface Format {
  read?: (reading: Reading) => Promise<Imported>
  write?: (writing: Writing) => Promise<Exported>
}
