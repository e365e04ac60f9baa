/** Whether something that tests need is here. Without it they are skipped, except under `CI=true`, where they fail. */
export function installed(name: string, found: boolean): boolean {
  if (!found && process.env.CI === 'true')
    throw new Error(`${name} is missing, and CI skips no test for that.`)
  return found
}
