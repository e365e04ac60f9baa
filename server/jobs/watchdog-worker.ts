import { writeSync } from 'node:fs'
import { limits } from '../../shared/level/limits.ts'

/*
 * A thread in a capped process, which goes on while the main one is busy. V8's own cap covers neither buffers nor
 * pictures, so this one goes by what the system says. It tells the parent, on descriptor 3, a line of bytes at a time.
 */

const LOOK_MILLISECONDS = 40
const REPORTS = 3

const end = () => process.kill(process.pid, 'SIGKILL')

setInterval(() => {
  const bytes = process.memoryUsage.rss()
  try {
    writeSync(REPORTS, `${bytes}\n`)
  } catch (error) {
    // The parent is gone, unless it is only slow to read.
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') end()
  }
  if (bytes > limits.jobBytes) end()
}, LOOK_MILLISECONDS)
