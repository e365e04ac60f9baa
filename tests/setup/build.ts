import { execSync } from 'node:child_process'

/** Tests run the built page, command and workers. `TILEROOM_BUILD=skip` reuses the last build. */
export default function build() {
  if (process.env.TILEROOM_BUILD === 'skip') return
  execSync('npm run --silent build', { stdio: 'inherit', env: { ...process.env, NODE_ENV: 'production' } })
}
