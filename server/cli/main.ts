#!/usr/bin/env node
import { CommanderError } from 'commander'
import { UserError } from '../../shared/messages/message.ts'
import { addFileCommands } from './file-commands.ts'
import { addHostingCommands } from './hosting-commands.ts'
import { program } from './program.ts'
import { warn } from './report.ts'
import { needsSupervising, supervise } from './supervise.ts'

addHostingCommands()
addFileCommands()

try {
  await (needsSupervising(process.argv.slice(2)) ? supervise() : program.parseAsync())
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2
  else if (error instanceof UserError) {
    warn(error.detail)
    process.exitCode = ['unknown-option', 'unknown-output', 'unknown-param', 'bad-link'].includes(
      error.detail.code,
    )
      ? 2
      : 1
  } else throw error
}
