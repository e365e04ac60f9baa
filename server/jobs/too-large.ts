const TOO_LARGE =
  /out of memory|invalid size error|allocation failed|invalid (string|array|table) (length|size)|maximum size exceeded|cannot create a string longer/i

/** Whether V8 is saying, as it throws or as it ends the process, that something was too large to make. */
export const isTooLarge = (text: string): boolean => TOO_LARGE.test(text)
