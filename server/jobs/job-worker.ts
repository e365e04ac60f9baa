import { UserError } from '../../shared/messages/message.ts'
import * as tasks from './tasks.ts'

/** A refusal comes back as data, since an error loses its fields between threads. */
export default async function run({ task, input }: { task: keyof typeof tasks; input: never }) {
  try {
    // oxlint-disable-next-line import/namespace -- the name's type is checked
    return { output: await tasks[task](input) }
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.detail }
    throw error
  }
}
