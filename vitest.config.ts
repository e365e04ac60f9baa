import { defineConfig } from 'vitest/config'

/** `--mode bench` runs the benchmarks instead, one at a time. */
export default defineConfig(({ mode }) => ({
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: 'tests/setup/build.ts',
    setupFiles: 'tests/setup/seed.ts',
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
    ...(mode === 'bench' && {
      include: ['tests/bench/*.bench.ts'],
      maxWorkers: 1,
      testTimeout: 900_000,
      execArgv: ['--expose-gc'],
    }),
  },
}))
