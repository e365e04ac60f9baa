type Value = string | number | Uint8Array | null
export type Row = Record<string, Value>
/** Text with `?` for each value, in the SQL that SQLite and PostgreSQL have in common. */
export type Statement = [text: string, ...values: Value[]]

/** PostgreSQL's text cannot hold a NUL. */
export const storable = (text: string): string => text.replaceAll('\0', '').toWellFormed().slice(0, 200)

/** The database could not be reached, or did not do what was asked. The message is for the host. */
export class StoreFailure extends Error {}

/** A database. The store is written once, on this. */
export interface Sql {
  /** Other servers may be using it too. */
  readonly shared: boolean
  /** Where its files are, if they are on this machine. */
  readonly folder?: string
  /** Runs statements as one transaction, and resolves with each one's rows once it is on disk. Else `StoreFailure`. */
  run(statements: Statement[]): Promise<Row[][]>
  hasTable(name: string): Promise<boolean>
  /** Rejects, with the reason, if it cannot be reached or would not keep what is written to it. */
  check(): Promise<void>
  close(): Promise<void>
}
