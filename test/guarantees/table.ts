// What holds through every target. A new guarantee is one entry here, with its tool in `tools.ts`.
import { expect } from "vitest";
import { z } from "zod";
import { objectsIn } from "../providers/schemas.js";

const DAY = "2027-03-01T09:00:00Z";

const program = (code) => ["run_code", { code }];
const REFUND_PROGRAM = program('return await tools.refund({"cents":500});');
const without = (name) => (tool) => tool.name !== name;

function ranOnceAfterAnswer({ ran, ranBeforeAnswer }) {
  expect(ran.toSorted()).toEqual(["note a", "refund 500"]);
  expect(ranBeforeAnswer).not.toContain("refund 500");
}

/**
 * Each entry makes `calls` in one turn. It may give the turn an `ending`, say what the `person` answers, derive another
 * `registry`, and with `configured` use the options in `tools.ts`: a concurrency of 1, a middleware that redacts "Ada",
 * and an `onError` that adds to what ran. It then expects any of:
 * - `told`: for each call, what the model reads, as the whole text or a pattern;
 * - `ran`: what the functions did, in order; `asked`: how often the person was asked;
 * - `never`: texts that must not leave the process in a result or an update;
 * - `check`: anything else.
 */
export const GUARANTEES = {
  "arguments are repaired and decoded": { calls: [["book", { days: "41", from: DAY }]], told: ["42 2027"] },
  "an invalid call does not run, and the model reads why": {
    calls: [
      ["book", { days: 400, from: DAY }],
      ["book", { days: 1, from: DAY, extra: 1 }],
    ],
    told: [/days.*365.*400/, /extra/],
    ran: [],
  },
  "a zod schema transforms, fills in and refines": {
    calls: [
      ["signup", { email: " Ada@X.org " }],
      ["signup", { email: "root@x.org" }],
      ["signup", { email: "a", seats: 10 }],
    ],
    told: ["ada@x.org 1", /is reserved/, /seats/],
  },
  "a zod union judges a call once, approval included": {
    registry: (registry) => registry.configure({ approve: () => true }),
    calls: [
      ["change", { edit: { op: "add", n: 1 } }],
      ["change", { edit: { op: "add", n: 0 } }],
    ],
    told: ["Changed.", /edit.n.*at least 1/],
    ran: ["parsed", '{"op":"add","n":2}'],
  },
  "a zod object that allows unknown keys passes them on": {
    calls: [
      ["label", { id: "ab", colour: "red" }],
      ["label", { id: "a" }],
    ],
    told: ["ab red", /id.*at least 2/],
  },
  "a model can neither see nor set an injected value": {
    calls: [
      ["whoami", {}],
      ["whoami", { userId: "eve" }],
    ],
    told: ["ada", /userId/],
    check: ({ offered }) => expect(JSON.stringify(offered)).not.toContain("userId"),
  },
  "a bound value wins over the context": {
    registry: (registry) => registry.with({ userId: "bob" }),
    calls: [["whoami", {}]],
    told: ["bob"],
  },
  "a tool that is added keeps the registry's middleware and bound values": {
    configured: true,
    registry: (registry, { defineTool }) =>
      registry.with({ userId: "Ada" }).add(
        defineTool({
          name: "greet",
          description: "Greet.",
          schema: registry.get("note").schema,
          func: ({ text }, { userId }) => `${text} ${userId}`,
        }),
      ),
    calls: [["greet", { text: "Hello" }]],
    told: ["Hello A."],
  },
  "a union at the root is offered as one object": {
    registry(registry, { defineTool }) {
      const schema = z.union([z.object({ isbn: z.string() }), z.object({ ean: z.string() })]);
      return registry.add(
        defineTool({ name: "lookUp", description: "Look up.", schema, func: (args) => Object.keys(args).join() }),
      );
    },
    calls: [["lookUp", { ean: "1" }]],
    told: ["ean"],
    check({ offered }) {
      const [root] = objectsIn(objectsIn(offered).find(({ name }) => name === "lookUp")).filter(
        ({ type }) => type === "object",
      );
      expect([root.anyOf, Object.keys(root.properties ?? {})]).toEqual([undefined, ["isbn", "ean"]]);
    },
  },
  "a parameter with an awkward name can be passed": { calls: [["page", { $top: 5 }]], told: ["5"] },
  "an override is shown and enforced": {
    registry: (registry) => registry.override("note", { parameters: { text: { enum: ["alpha"] } } }),
    calls: [["note", { text: "beta" }]],
    told: [/alpha/],
    ran: [],
    check: ({ offered }) => expect(objectsIn(offered).flatMap((node) => node.enum ?? [])).toContain("alpha"),
  },

  "a result is pruned to its type, written or inferred": {
    calls: [
      ["person", {}],
      ["inferred", {}],
    ],
    told: ['{"id":"1","name":"Ada"}', '{"person":{"id":"1","name":"Ada"}}'],
    never: ["98765"],
  },
  "credentials are withheld, typed or not": {
    calls: [
      ["account", {}],
      ["untyped", {}],
    ],
    told: ['{"id":"1"}', /\[withheld\]/],
    never: ["hunter2"],
  },
  "a result keeps to its budget, and the model reads what was cut": {
    calls: [
      ["rows", {}],
      ["essay", {}],
    ],
    told: [/^\[\{"id":0.*\]\n.*4,?321/, /^x+\n.*4,?321/],
    check: ({ told }) => expect(Math.max(...told.map((text) => text.length))).toBeLessThanOrEqual(2000),
  },
  "finding nothing is null": { calls: [["nobody", {}]], told: ["null"] },
  "text is well formed": { calls: [["snip", {}]], told: [/^hi \uFFFD?$/] },
  "a model reads the text of a toolResult": { calls: [["found", {}]], told: ["Found one."], never: ["98765"] },
  "a Blob is never sent as text": { calls: [["photo", {}]], told: [/^.{0,60}image\/png.{0,60}$/] },
  "what middleware takes out of the content is sent nowhere": {
    configured: true,
    calls: [["person", {}]],
    told: ['{"id":"1","name":"A."}'],
    never: ["Ada"],
  },

  "only a chosen error shows its message": {
    calls: [
      ["crash", {}],
      ["refuse", {}],
    ],
    told: [/failed/, "Out of stock."],
    never: ["hunter2"],
  },
  "onError gets a hidden error": {
    calls: [["crash", {}]],
    configured: true,
    ran: [expect.stringMatching(/^onError .*hunter2/)],
  },
  "onError gets the path at which a result breaks its type": {
    calls: [["liar", {}]],
    configured: true,
    ran: [expect.stringMatching(/^onError .*name/)],
  },
  "a call that takes too long is ended": { calls: [["stall", {}]], told: [/timed out/] },
  "concurrency holds": {
    configured: true,
    calls: [
      ["slow", {}],
      ["slow", {}],
    ],
    ran: ["start", "end", "start", "end"],
  },
  "a call that was cut off does not run": { ending: "cut", calls: [["note", { text: "a" }]], ran: [] },
  "no call of a halted response runs": {
    ending: "halted",
    calls: [
      ["note", { text: "a" }],
      ["note", { text: "b" }],
    ],
    ran: [],
  },

  "an approver decides without a person": {
    calls: [
      ["refund", { cents: 5 }],
      ["refund", { cents: -5 }],
    ],
    told: ["Refunded.", /denied/],
    ran: ["refund 5"],
    asked: 0,
  },
  "a call waits for a person's yes, and no call of its turn runs twice": {
    person: true,
    calls: [
      ["note", { text: "a" }],
      ["refund", { cents: 5 }],
      ["refund", { cents: 500 }],
    ],
    told: ["a", "Refunded.", "Refunded."],
    asked: 1,
    check({ ran, ranBeforeAnswer }) {
      expect(ran.toSorted()).toEqual(["note a", "refund 5", "refund 500"]);
      expect(ranBeforeAnswer).not.toContain("refund 500");
    },
  },
  "a person's no holds": { person: false, calls: [["refund", { cents: 500 }]], ran: [], asked: 1 },
  "nobody is asked about an invalid call": { calls: [["refund", { cents: "many" }]], told: [/cents/], asked: 0 },

  "a generator's partial results arrive pruned, and its return value is the result": {
    calls: [["search", {}]],
    told: ["Searched."],
    never: ["98765"],
    check: ({ updates }) => expect(JSON.stringify(updates)).toContain("Ada"),
  },
  "a partial result does not get round a middleware that redacts": {
    configured: true,
    calls: [["search", {}]],
    told: ["Searched."],
    never: ["Ada"],
  },
  "a partial result passes a middleware that only logs, behind search too": {
    registry(registry, { searchable }) {
      const log = [];
      const logging = async (call, next) => {
        const message = await next(call);
        log.push(message.status);
        return message;
      };
      return searchable(registry.configure({ middleware: [logging] }));
    },
    calls: [["call_tool", { name: "search" }]],
    told: ["Searched."],
    check: ({ updates }) => expect(JSON.stringify(updates)).toContain("Ada"),
  },
  "progress arrives": {
    calls: [["upload", {}]],
    told: ["Sent."],
    check: ({ updates }) => expect(updates[0]).toMatchObject({ progress: 1, message: "halfway" }),
  },

  "a tool behind search is guarded and pruned as if it were called directly": {
    registry: (registry, { searchable }) => searchable(registry),
    person: true,
    calls: [
      ["call_tool", { name: "person" }],
      ["call_tool", { name: "note", arguments: { text: "a" } }],
      ["call_tool", { name: "refund", arguments: { cents: 500 } }],
    ],
    told: ['{"id":"1","name":"Ada"}', "a", "Refunded."],
    ran: ["note a", "refund 500"],
    asked: 1,
    check: ({ ranBeforeAnswer }) => expect(ranBeforeAnswer).not.toContain("refund 500"),
  },
  "search finds a tool, but neither finds nor calls one that is filtered out": {
    registry: (registry, { searchable }) => searchable(registry.filter(without("note"))),
    calls: [
      ["search_tools", { query: "book" }],
      ["search_tools", { query: "note" }],
      ["call_tool", { name: "note", arguments: { text: "a" } }],
    ],
    told: [/"name":"book".*365/, /^(?!.*"name":"note")/, /no tool named/],
    ran: [],
  },
  "a program gets injected, pruned and whole results, and the model only its answer": {
    registry: (registry, { codeMode }) => codeMode(registry),
    calls: [program("return [await tools.whoami({}), await tools.person({}), (await tools.rows({})).length];")],
    told: ['["ada",{"id":"1","name":"Ada"},4321]'],
    never: ["98765"],
  },
  "a program cannot call a tool that is filtered out": {
    registry: (registry, { codeMode }) => codeMode(registry).filter(without("note")),
    calls: [program("await tools.note({ text: 'a' });")],
    told: [/no tool named/],
    ran: [],
    check: ({ offered }) => expect(JSON.stringify(offered)).toMatch(/^(?!.*note\(args).*book\(args/),
  },
  "a program ends at a call that needs a person, and is not run again": {
    registry: (registry, { codeMode }) => codeMode(registry),
    person: true,
    calls: [program("await tools.refund({ cents: 5 }); await tools.refund({ cents: 500 });")],
    told: [/return await tools.refund\(\{"cents":500\}\)/],
    ran: ["refund 5"],
    asked: 0,
  },
  "a program of one call waits for a person, and no program of its turn runs twice": {
    registry: (registry, { codeMode }) => codeMode(registry),
    person: true,
    calls: [program("return tools.note({ text: 'a' });"), REFUND_PROGRAM],
    told: ["a", "Refunded."],
    asked: 1,
    check: ranOnceAfterAnswer,
  },
  "a person's no holds for a program": {
    registry: (registry, { codeMode }) => codeMode(registry),
    person: false,
    calls: [REFUND_PROGRAM],
    ran: [],
    asked: 1,
  },
  "a program runs once when run_code is added to another registry": {
    registry: (registry, { codeMode }) => registry.pick("book").add(...codeMode(registry).tools),
    person: true,
    calls: [program("return tools.note({ text: 'a' });"), REFUND_PROGRAM],
    told: ["a", "Refunded."],
    asked: 1,
    check: ranOnceAfterAnswer,
  },
  "a tool whose execute was replaced runs once": {
    registry(registry, { createRegistry }) {
      const wrapped = (tool) => ({ ...tool, execute: (call, context) => tool.execute(call, context) });
      return createRegistry(registry.tools.map(wrapped));
    },
    person: true,
    calls: [
      ["note", { text: "a" }],
      ["refund", { cents: 5 }],
      ["refund", { cents: 500 }],
    ],
    asked: 1,
    check: ({ ran }) => expect(ran.toSorted()).toEqual(["note a", "refund 5", "refund 500"]),
  },
};
