import fc from 'fast-check'

fc.configureGlobal({ seed: Number(process.env.TILEROOM_SEED ?? 1985) })
