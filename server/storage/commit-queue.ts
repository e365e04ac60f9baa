import { setTimeout as sleep } from 'node:timers/promises'
import type { Row, Sql, Statement } from './sql.ts'

const MOST_GATHERING_MILLISECONDS = 100

interface Write {
  statements: Statement[]
  resolve(rows: Row[][]): void
  reject(error: unknown): void
}

/** Whatever arrives during one commit goes into the next, so that many rooms share each wait for the disk. */
export class CommitQueue {
  private readonly waiting: Write[] = []
  private committing = false

  constructor(
    private readonly sql: Sql,
    private readonly onCommit: (seconds: number) => void,
  ) {}

  commit(statements: Statement[]): Promise<Row[][]> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ statements, resolve, reject })
      if (!this.committing) void this.drain()
    })
  }

  private async drain(): Promise<void> {
    this.committing = true
    while (this.waiting.length) {
      const group = this.waiting.splice(0)
      const started = performance.now()
      try {
        const results = await this.sql.run(group.flatMap(({ statements }) => statements))
        this.onCommit((performance.now() - started) / 1000)
        for (const write of group) write.resolve(results.splice(0, write.statements.length))
      } catch (error) {
        for (const write of group) write.reject(error)
      }
      // The busier the store, the more it is worth gathering for the next commit.
      await sleep(Math.min(MOST_GATHERING_MILLISECONDS, group.length * 10))
    }
    this.committing = false
  }
}
