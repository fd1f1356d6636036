// One program in one QuickJS instance. Only text crosses between the two, so the program can reach no object of ours.
import { SANDBOX_PRELUDE } from "./prelude.js";

/** What is used of `quickjs-wasi`. Its own types need settings that a project may not have. */
export interface Engine {
  create(options: object): Promise<Machine>;
}

interface Handle {
  readonly identity: number;
  getProp(name: string): Handle;
  toString(): string;
  dispose(): void;
}

interface Machine {
  readonly undefined: Handle;
  evalCode(code: string, filename: string): Handle;
  compile(code: string, filename: string, evalFlags: number, compileFlags: number): Uint8Array;
  evalBytecode(bytecode: Uint8Array): Handle;
  newString(text: string): Handle;
  newNumber(value: number): Handle;
  newFunction(name: string, func: (...args: Handle[]) => Handle): Handle;
  callFunction(func: Handle, self: Handle, ...args: Handle[]): Handle;
  executePendingJobs(): number;
  dispose(): void;
}

export interface CodeLimits {
  /** Of the program's own running. The time that it waits for tools does not count. */
  milliseconds: number;
  memoryBytes: number;
  calls: number;
  /** Of what it returns and logs, together. */
  outputChars: number;
}

export interface Program {
  code: string;
  names: string[];
  limits: CodeLimits;
}

/** `args` is JSON text. */
export interface RequestedCall {
  id: number;
  name: string;
  args: string;
}

/** What a program did until it ended, or had to wait for a tool. */
export interface Step {
  calls: RequestedCall[];
  logs: string[];
  /** It has returned, though calls that it did not wait for may go on. */
  returned?: { text: string | undefined };
  error?: string;
  limit?: keyof CodeLimits;
  /** Of its own running, so far. */
  milliseconds: number;
}

export interface Sandbox {
  /** The first step starts the program. Each later one takes the answers to some calls, as JSON texts. */
  step(answers: string[]): Step;
  close(): void;
}

/** The engine's `STRIP_SOURCE | STRIP_DEBUG`. */
const WITHOUT_SOURCE = 48;
const PROGRAM_FILE = "program";
/** Cloudflare Workers stop the clock while code runs, so the engine's polls also count. They are never closer than this. */
const MILLISECONDS_PER_POLL = 0.02;
/** Type arguments, as in `new Set<string>(list)`, would parse as comparisons. */
const TYPE_ARGUMENTS = /[\w$]<[^;]*?>\s*\(/;

/** Parsing the stripper takes most of its time. It is compiled before any of a program runs, so none can change it. */
let stripperBytecode: Uint8Array | undefined;

function describeThrown(name: string, message: string, stack: string): string {
  const line = new RegExp(`\\b${PROGRAM_FILE}:(\\d+)`).exec(stack)?.[1];
  return `${name}${line ? ` on line ${line}` : ""}: ${message}`;
}

function describeRejection(reason: Handle): string {
  const text = reason.toString();
  const [name = "", ...message] = text.split(": ");
  if (!/^\w*Error$/.test(name)) return `It threw ${text}`;
  return describeThrown(name, message.join(": "), reason.getProp("stack").toString());
}

/** `stripper` is a script that defines `stripTypes(code)`, which keeps each line where it is. */
export async function openSandbox(engine: Engine, wasm: unknown, stripper: string, program: Program): Promise<Sandbox> {
  const { limits } = program;
  const rejections = new Map<number, string>();
  let step: Step = { calls: [], logs: [], milliseconds: 0 };
  let [startedAt, polls, callCount, outputChars] = [Date.now(), 0, 0, 0];
  const elapsed = () => step.milliseconds + Math.max(Date.now() - startedAt, polls * MILLISECONDS_PER_POLL);

  const machine = await engine.create({
    wasm,
    memoryLimit: limits.memoryBytes,
    timezoneOffset: 0,
    interruptHandler() {
      polls++;
      if (elapsed() > limits.milliseconds) step.limit ??= "milliseconds";
      return step.limit !== undefined;
    },
    onUnhandledRejection(promise: Handle, reason: Handle, isHandled: boolean) {
      if (isHandled) rejections.delete(promise.identity);
      else if (!step.limit) rejections.set(promise.identity, describeRejection(reason));
    },
  });
  const call = (func: Handle, ...args: Handle[]) => machine.callFunction(func, machine.undefined, ...args);

  function output(handle: Handle): string {
    const text = handle.toString();
    outputChars += text.length + 1;
    if (outputChars > limits.outputChars + 1) step.limit ??= "outputChars";
    return text;
  }

  function compile(): Handle {
    const source = `(async () => {${program.code}\n})`;
    try {
      if (!TYPE_ARGUMENTS.test(source)) return machine.evalCode(source, PROGRAM_FILE);
    } catch {
      // It may be TypeScript.
    }
    let stripped = source;
    try {
      stripperBytecode ??= machine.compile(`${stripper};stripTypes`, "stripper", 0, WITHOUT_SOURCE);
      stripped = call(machine.evalBytecode(stripperBytecode), machine.newString(source)).toString();
    } catch (error) {
      // The stripper has read past the types, so it knows better than the engine where the mistake is.
      const [, problem, line] = /^(.*) \((\d+):\d+\)$/.exec((error as Error).message) ?? [];
      if (line) throw Object.assign(new SyntaxError(problem), { stack: `${PROGRAM_FILE}:${line}` });
    }
    return machine.evalCode(stripped, PROGRAM_FILE);
  }

  function start(): Handle {
    const guest = call(
      machine.evalCode(SANDBOX_PRELUDE, "prelude"),
      machine.newFunction("requestCall", (name, args) => {
        if (++callCount > limits.calls) step.limit ??= "calls";
        else step.calls.push({ id: callCount, name: `${name}`, args: `${args}` });
        return machine.newNumber(callCount);
      }),
      machine.newFunction("log", (handle) => {
        const text = output(handle as Handle);
        if (!step.limit) step.logs.push(text);
        return machine.undefined;
      }),
      machine.newFunction("finish", (handle?: Handle) => {
        step.returned = { text: handle && output(handle) };
        return machine.undefined;
      }),
    );
    call(guest.getProp("start"), compile(), machine.newString(JSON.stringify(program.names)));
    return guest.getProp("answer");
  }

  let answer: Handle | undefined;
  let unanswered = 0;
  return {
    step(answers) {
      step = { calls: [], logs: [], milliseconds: step.milliseconds };
      [startedAt, polls] = [Date.now(), 0];
      try {
        answer ??= start();
        for (const text of answers) {
          const handle = machine.newString(text);
          call(answer, handle).dispose();
          handle.dispose();
        }
        machine.executePendingJobs();
      } catch (thrown) {
        const { name, message, stack = "" } = thrown as Error;
        step.error = describeThrown(name, message, stack);
      }
      unanswered += step.calls.length - answers.length;
      // Until no call is left, the program may still come to await a promise that has failed.
      const [rejection] = rejections.values();
      if (rejection && unanswered === 0) step.error ??= rejection;
      if (/^InternalError.*: (out of memory|string too long)/.test(step.error ?? "")) step.limit ??= "memoryBytes";
      step.milliseconds = elapsed();
      return step;
    },
    close: () => machine.dispose(),
  };
}
