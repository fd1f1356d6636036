/** A mistake in usage, config or the file system. The CLI prints the message alone and exits with 2. */
export class CannotRun extends Error {
  override name = "CannotRun";

  constructor(problem: string, next: string) {
    super(`${problem} ${next}`);
  }
}

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof Error && error.message.includes("Maximum call stack size exceeded");
