/** A method of another package that a guard wraps. Were it renamed, the guard would end in silence, so that throws. */
export function methodToWrap<Owner, Name extends keyof Owner & string>(
  packageName: string,
  prototype: Owner,
  name: Name,
): Owner[Name] {
  if (typeof prototype[name] === "function") return prototype[name];
  throw new Error(
    `This ${packageName} has no ${name}, so calls that were cut off could not be told. Install the version before, or update toolcast and generate again.`,
  );
}
