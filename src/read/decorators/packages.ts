// The decorators that mean something here. Their packages are never loaded, so each is known by its name.

export const VALIDATOR = "class-validator";
export const TRANSFORMER = "class-transformer";
export type DecoratorPackage = typeof VALIDATOR | typeof TRANSFORMER;

/** Its `applyDecorators` makes one decorator of several. */
export const NEST = "@nestjs/common";

const EXPORTS: [from: string, names: RegExp][] = [
  [TRANSFORMER, /^(?:Exclude|Expose|Transform)$/],
  [
    VALIDATOR,
    /^(?:(?:Is|Array)[A-Z]\w*|(?:Min|Max)(?:Length|Date)?|(?:Not)?(?:Contains|Equals)|Validate(?:By|If|Nested|Promise)?|Length|Matches|Allow|registerDecorator)$/,
  ],
  [NEST, /^applyDecorators$/],
];

/** The package that exports a decorator, or a maker of decorators, by this name. */
export const packageExporting = (name: string): string | undefined =>
  EXPORTS.find(([, names]) => names.test(name))?.[0];

export const isDecoratorPackage = (name: string): name is DecoratorPackage =>
  name === VALIDATOR || name === TRANSFORMER;
