import type { Codes } from "../../diagnostics/finding.js";
import type { Schema } from "../../model/schema.js";
import type { Tool } from "../../model/tool.js";
import { type ArgumentField, fieldsOf, holdsAnything, membersOf } from "../fields.js";
import { type Linter, type Remark, suggestedComment } from "../rule.js";
import { looksLikeCaller, looksSecret } from "../sensitive.js";

export const RULES = {
  "undescribed-parameter": {
    severity: "warning",
    meaning:
      "A parameter with no description on itself, its type or all of its parts, unless the tool's description names it in backticks.",
  },
  "any-parameter": {
    severity: "warning",
    meaning: "`any` or `unknown` as a parameter, a property or a list's items. `Record<string, unknown>` passes.",
  },
  "secret-parameter": {
    severity: "warning",
    meaning: "A parameter or property such as `apiKey`, `password` or `accessToken` that is not injected.",
  },
  "identity-parameter": {
    severity: "warning",
    meaning:
      "A parameter such as `userId` or `tenantId` that is not injected. It passes where it is what the tool acts on, as in `getUser`.",
  },
} satisfies Codes;

/** Whether a type speaks for itself: a constant, or a list or an object whose parts are all described. */
function explainsItself(member: Schema, tool: Tool, depth: number): boolean {
  if (member.description || member.type === "null") return true;
  const parts = [
    ...Object.values(member.properties ?? {}),
    ...(member.prefixItems ?? []),
    ...(member.items ? [member.items] : []),
  ];
  const explained = (part: Schema) =>
    part.description ||
    part.enum?.length === 1 ||
    membersOf(part, tool.input).every((one) => explainsItself(one, tool, depth - 1));
  return depth > 0 && parts.length > 0 && parts.every(explained);
}

function isUndescribed({ isParameter, description, name, members }: ArgumentField, tool: Tool): boolean {
  if (!isParameter || description || tool.description.includes(`\`${name}\``)) return false;
  return !members.every((member) => explainsItself(member, tool, 3));
}

function remarksOn(field: ArgumentField, tool: Tool, injected: Set<string>): Remark[] {
  const { name, path } = field;
  const subject = `${path} in ${tool.name}`;
  const inject = {
    next: field.isParameter
      ? "Take it from the caller's context."
      : "Make it a parameter of its own, and take that from the caller's context.",
    detail: suggestedComment(`@injected ${name}`),
  };
  const remarks: Omit<Remark, "tool" | "path">[] = [];
  if (looksSecret(field)) {
    const message = `${subject} looks like a secret, which the model would have to be told and could repeat.`;
    remarks.push({ rule: "secret-parameter", message, ...inject });
  } else if (looksLikeCaller(field, tool, injected)) {
    const message = `${subject} looks like the caller's identity, which the model could set to anyone's.`;
    remarks.push({ rule: "identity-parameter", message, ...inject });
  }
  if (holdsAnything(field.members, tool.input)) {
    remarks.push({
      rule: "any-parameter",
      message: `${subject} accepts any JSON, so the model has to guess its shape and nothing is checked.`,
      next: "Write the type that the function expects.",
      detail: `${name}: { <field>: string; <other>?: number }`,
    });
  }
  if (isUndescribed(field, tool)) {
    remarks.push({
      rule: "undescribed-parameter",
      message: `${subject} has no description.`,
      next: "Say what it means, with its unit or an example.",
      detail: suggestedComment(`@param ${name} - <What it is>, such as <an example>.`),
    });
  }
  return remarks.map((remark) => ({ ...remark, tool, path }));
}

export const check: Linter = (tools) => {
  const injected = new Set(tools.flatMap((tool) => Object.keys(tool.injected)));
  return tools.flatMap((tool) => fieldsOf(tool).flatMap((field) => remarksOn(field, tool, injected)));
};
